// The engine makes a pair's friction or restitution by another rule than the scene means. That can distort
// the world's one value, or combine two bodies' own values wrongly.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {
namespace {

struct WrongRule {
  std::string words;
  ValueEdit edit;
};

struct Candidate {
  std::string name;
  std::function<double(double first, double second)> of;
};

std::vector<Candidate> candidate_rules() {
  std::vector<Candidate> rules{{"taking the first body's", [](double first, double) { return first; }},
                               {"taking the second body's", [](double, double second) { return second; }}};
  for (const CombineRule rule : combine_rules) {
    rules.push_back({fmt::format("the rule {}", name_of(rule)),
                     [rule](double a, double b) { return combine(rule, a, b); }});
  }
  return rules;
}

// `scale` is that of the world's value, which own values get too.
std::optional<WrongRule> wrong_rule_for_materials(ProbeRig& rig, const CoefficientProbe& probe,
                                                  double scale) {
  if (!rig.info().has_feature("materials")) return std::nullopt;
  struct Pair {
    double first, second;
    CombineRule asked;  // of an engine that applies any rule
  };
  constexpr std::array pairs{Pair{0.2, 0.8, CombineRule::geometric_mean}, Pair{0.9, 0.3, CombineRule::max},
                             Pair{0.6, 0.4, CombineRule::product}};
  constexpr double closeness = 0.005;  // chosen: two rules differ by 2 % or more on these pairs
  const Coefficient& coefficient = probe.coefficient;
  std::vector<Candidate> rules = candidate_rules();
  bool is_right = true;
  for (const Pair& pair : pairs) {
    Scene scene = rig.scene_of(probe.setups()[2]);
    const CombineRule rule = (rig.info().*coefficient.engine_rule).value_or(pair.asked);
    scene.world.*coefficient.rule = rule;
    scene.bodies[0].*coefficient.of_body = pair.first;
    scene.bodies[1].*coefficient.of_body = pair.second;
    const double acting = probe.acting(rig, scene) / scale;
    const auto fits = [&](double value) { return std::abs(acting - value) < closeness * value; };
    is_right = is_right && fits(combine(rule, pair.first, pair.second));
    std::erase_if(rules,
                  [&](const Candidate& candidate) { return !fits(candidate.of(pair.first, pair.second)); });
  }
  if (is_right || rules.empty()) return std::nullopt;
  return WrongRule{fmt::format("two bodies' own {} is combined by {}", coefficient.name, rules[0].name),
                   [of = rules[0].of, own = coefficient.of_body](double value, const Body& a, const Body& b) {
                     return a.*own && b.*own ? of((a.*own).value_or(0), (b.*own).value_or(0)) : value;
                   }};
}

std::optional<WrongRule> wrong_rule(ProbeRig& rig, const CoefficientProbe& probe) {
  try {
    const std::optional<CoefficientFit> fit = fit_coefficient(rig, probe);
    if (!fit) return std::nullopt;
    if (fit->distortion == nullptr) return wrong_rule_for_materials(rig, probe, fit->scale);
    return WrongRule{
        fmt::format("{} acts as {}", probe.coefficient.name,
                    fmt::format(fmt::runtime(fit->distortion->formula), probe.symbol)),
        [of = fit->distortion->of](double value, const Body&, const Body&) { return of(value); }};
  } catch (const ProbeDeclined&) {
    return std::nullopt;  // an engine without restitution can still have a wrong rule for friction
  }
}

}  // namespace

std::optional<Detected> probe_combine_rule(ProbeRig& rig) {
  const std::optional<WrongRule> friction = wrong_rule(rig, friction_probe);
  const std::optional<WrongRule> restitution = wrong_rule(rig, restitution_probe);
  if (!friction && !restitution) return std::nullopt;
  std::vector<std::string> words;
  if (friction) words.push_back(friction->words);
  if (restitution) words.push_back(restitution->words);
  const char* values = !restitution ? "friction" : !friction ? "restitution" : "friction and restitution";
  return Detected{fmt::format("A pair does not get the {} that it was given", values),
                  fmt::format("a wrong combine rule, by which {}", fmt::join(words, ", and ")),
                  [=](Imitation& imitation) {
                    if (friction) imitation.friction_edits.push_back(friction->edit);
                    if (restitution) imitation.restitution_edits.push_back(restitution->edit);
                  }};
}

}  // namespace slipcheck::findings
