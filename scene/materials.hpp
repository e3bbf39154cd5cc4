#pragma once

// What the bodies' own friction and restitution mean for a whole scene. slipcheck/scene.hpp has the values
// of one pair.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slipcheck/engine.hpp"

namespace slipcheck {

// Where friction or restitution is kept. The two are given, combined and sent alike.
struct Coefficient {
  const char* name;
  const char* rule_name;
  double World::*of_world;
  CombineRule World::*rule;
  std::optional<double> Body::*of_body;
  std::optional<double> PairOverride::*of_pair;
  std::optional<CombineRule> EngineInfo::*engine_rule;
};

inline constexpr Coefficient friction_coefficient{"friction",
                                                  "friction_combine",
                                                  &World::friction,
                                                  &World::friction_combine,
                                                  &Body::friction,
                                                  &PairOverride::friction,
                                                  &EngineInfo::friction_combine};
inline constexpr Coefficient restitution_coefficient{"restitution",
                                                     "restitution_combine",
                                                     &World::restitution,
                                                     &World::restitution_combine,
                                                     &Body::restitution,
                                                     &PairOverride::restitution,
                                                     &EngineInfo::restitution_combine};
inline constexpr std::array coefficients{friction_coefficient, restitution_coefficient};

inline constexpr std::array combine_rules{CombineRule::average, CombineRule::geometric_mean,
                                          CombineRule::product, CombineRule::min, CombineRule::max};

std::vector<std::string> combine_rule_names();
std::optional<CombineRule> combine_rule_named(std::string_view name);

// Whether any body has its own value of this coefficient, or of either.
bool has_own(const Scene& scene, const Coefficient& coefficient);
bool has_materials(const Scene& scene);

// m/s: a bounce threshold that no scene comes near, so that its restitution never acts. It is a thousand
// times what can_bounce asks for, since a twin in other units has another.
constexpr double unreachable_threshold = 1e8;
inline bool can_bounce(const World& world) {
  return world.restitution_threshold < unreachable_threshold / 1000;
}

// No pair of the scene has a greater value than this.
double upper_bound(const Scene& scene, const Coefficient& coefficient);
inline double most_friction(const Scene& scene) { return upper_bound(scene, friction_coefficient); }
inline double most_restitution(const Scene& scene) {
  return can_bounce(scene.world) ? upper_bound(scene, restitution_coefficient) : 0;
}

// Whether it would change the scene to give the world's value to each body that lacks its own. That is so
// only if two such bodies can touch and the rule is the product, which alone changes two equal values.
bool needs_plain_bodies(const Scene& scene, const Coefficient& coefficient);

// Why the engine's rules would give a pair of `scene` another value than the scene means, if they would.
std::optional<std::string> why_combined_wrongly(const EngineInfo& engine, const Scene& scene);

}  // namespace slipcheck
