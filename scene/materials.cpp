#include "scene/materials.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slipcheck {
namespace {

double value_for_pair(const Coefficient& coefficient, const World& world, const Body& a, const Body& b,
                      const PairOverride* pair) {
  if (pair != nullptr) {
    if (const std::optional<double>& given = pair->*coefficient.of_pair) return *given;
  }
  const double usual = world.*coefficient.of_world;
  const std::optional<double>& of_a = a.*coefficient.of_body;
  const std::optional<double>& of_b = b.*coefficient.of_body;
  if (!of_a && !of_b) return usual;
  return combine(world.*coefficient.rule, of_a.value_or(usual), of_b.value_or(usual));
}

// Whether two bodies can touch of which neither has a value of its own.
bool has_plain_pair(const Scene& scene, const Coefficient& coefficient) {
  int plain = 0;
  bool any_dynamic = false;
  for (const Body& body : scene.bodies) {
    if (body.*coefficient.of_body) continue;
    ++plain;
    any_dynamic = any_dynamic || body.motion == Motion::dynamic;
  }
  return plain > 1 && any_dynamic;
}

}  // namespace

const char* name_of(CombineRule rule) {
  constexpr std::array names{"average", "geometric-mean", "product", "min", "max"};
  return names.at(static_cast<std::size_t>(rule));
}

std::vector<std::string> combine_rule_names() {
  std::vector<std::string> names(combine_rules.size());
  std::ranges::transform(combine_rules, names.begin(), [](CombineRule rule) { return name_of(rule); });
  return names;
}

std::optional<CombineRule> combine_rule_named(std::string_view name) {
  for (const CombineRule rule : combine_rules) {
    if (name == name_of(rule)) return rule;
  }
  return std::nullopt;
}

double pair_friction(const World& world, const Body& a, const Body& b, const PairOverride* pair) {
  return value_for_pair(friction_coefficient, world, a, b, pair);
}

double pair_restitution(const World& world, const Body& a, const Body& b, const PairOverride* pair) {
  return value_for_pair(restitution_coefficient, world, a, b, pair);
}

bool has_own(const Scene& scene, const Coefficient& coefficient) {
  return std::ranges::any_of(scene.bodies,
                             [&](const Body& body) { return (body.*coefficient.of_body).has_value(); });
}

bool has_materials(const Scene& scene) {
  return has_own(scene, friction_coefficient) || has_own(scene, restitution_coefficient);
}

double upper_bound(const Scene& scene, const Coefficient& coefficient) {
  const double usual = scene.world.*coefficient.of_world;
  double most = usual;
  if (has_own(scene, coefficient)) {
    // Every rule grows with both of its values, so the two greatest give the most.
    double greatest = 0;
    double second = 0;
    for (const Body& body : scene.bodies) {
      const double value = (body.*coefficient.of_body).value_or(usual);
      second = std::max(second, std::min(greatest, value));
      greatest = std::max(greatest, value);
    }
    const double combined = combine(scene.world.*coefficient.rule, greatest, second);
    most = has_plain_pair(scene, coefficient) ? std::max(usual, combined) : combined;
  }
  for (const PairOverride& pair : scene.pairs) most = std::max(most, (pair.*coefficient.of_pair).value_or(0));
  return most;
}

bool needs_plain_bodies(const Scene& scene, const Coefficient& coefficient) {
  const double usual = scene.world.*coefficient.of_world;
  return scene.world.*coefficient.rule == CombineRule::product && usual * usual != usual &&
         has_plain_pair(scene, coefficient);
}

std::optional<std::string> why_combined_wrongly(const EngineInfo& engine, const Scene& scene) {
  for (const Coefficient& coefficient : coefficients) {
    if (!has_own(scene, coefficient)) continue;
    const CombineRule rule = scene.world.*coefficient.rule;
    const CombineRule engines = (engine.*coefficient.engine_rule).value_or(rule);
    if (engines != rule) {
      return fmt::format("needs {} = \"{}\", and the engine's rule is \"{}\"", coefficient.rule_name,
                         name_of(rule), name_of(engines));
    }
    // An engine with one rule puts every pair through it.
    if (engine.*coefficient.engine_rule && needs_plain_bodies(scene, coefficient)) {
      return fmt::format(
          "two bodies have no {0} of their own, and the engine would square the world's; give each body its "
          "{0}",
          coefficient.name);
    }
  }
  return std::nullopt;
}

}  // namespace slipcheck
