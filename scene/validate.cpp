#include "scene/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "io/text/text.hpp"
#include "scene/limits.hpp"
#include "scene/materials.hpp"
#include "scene/shapes/shapes.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

// Checks the values of one table after another, and keeps the first fault.
class Inspector {
 public:
  void enter(const char* table, std::size_t index) {
    table_ = table;
    index_ = index;
  }

  void refuse(const char* key, std::string cause) {
    if (!fault_) fault_ = SceneFault{table_, index_, key, std::move(cause)};
  }

  void finite(const char* key, double value) {
    if (std::abs(value) <= limits::largest_number) return;
    refuse(key, fmt::format("expected a finite number within the limit of {}, found {}",
                            limits::largest_number, value));
  }

  void finite(const char* key, const Vec3& value) {
    for (int axis = 0; axis < 3; ++axis) finite(key, value[axis]);
  }

  void not_negative(const char* key, double value) {
    finite(key, value);
    if (value < 0) refuse(key, fmt::format("expected zero or a positive number, found {}", value));
  }

  void positive(const char* key, double value) {
    finite(key, value);
    if (value <= 0) {
      refuse(key, fmt::format("expected a positive number, found {}", value));
    } else if (value < limits::smallest_positive) {
      refuse(key, fmt::format("{} is below the limit of {}", value, limits::smallest_positive));
    }
  }

  void positive(const char* key, const Vec3& value) {
    for (int axis = 0; axis < 3; ++axis) positive(key, value[axis]);
  }

  void share(const char* key, double value) {
    if (!(value >= 0 && value <= 1))
      refuse(key, fmt::format("expected a number from 0 to 1, found {}", value));
  }

  // Whether `body` is an index into the scene's bodies.
  bool known_body(const char* key, int body, const Scene& scene) {
    const bool known = body >= 0 && static_cast<std::size_t>(body) < scene.bodies.size();
    if (!known) refuse(key, fmt::format("there is no body with the index {}", body));
    return known;
  }

  const std::optional<SceneFault>& fault() const { return fault_; }

 private:
  const char* table_ = "world";
  std::size_t index_ = 0;
  std::optional<SceneFault> fault_;
};

void check_world(Inspector& check, const Scene& scene) {
  const World& world = scene.world;
  check.positive("dt", world.dt);
  if (world.steps < 1 || world.steps > limits::steps) {
    check.refuse("duration", fmt::format("expected 1 to {} steps, found {}", limits::steps, world.steps));
  }
  check.finite("gravity", world.gravity);
  check.not_negative("friction", world.friction);
  check.share("restitution", world.restitution);
  for (const Coefficient& coefficient : coefficients) {
    const CombineRule rule = world.*coefficient.rule;
    if (std::ranges::count(combine_rules, rule) > 0) continue;
    check.refuse(coefficient.rule_name,
                 fmt::format("there is no rule with the value {}", static_cast<int>(rule)));
  }
  check.not_negative("spinning_friction", world.spinning_friction);
  check.not_negative("restitution_threshold", world.restitution_threshold);
  check.not_negative("speculative_distance", world.speculative_distance);
  if (scene.bodies.empty()) check.refuse("", "the scene has no body; expected at least one [[body]]");
}

void check_shape(Inspector& check, const Body& body) {
  if (!is_known(body.shape)) {
    check.refuse("shape", fmt::format("there is no shape with the value {}", static_cast<int>(body.shape)));
    return;
  }
  const ShapeModel& shape = model_of(body.shape);
  for (const SizeKey* key : shape.size_keys) {
    if (key->length != nullptr) check.positive(key->name, body.*key->length);
    if (key->lengths != nullptr) check.positive(key->name, body.*key->lengths);
  }
  if (!shape.solid && body.motion == Motion::dynamic) {
    check.refuse(
        "motion",
        fmt::format("a {} is unbounded and cannot be dynamic; expected static or kinematic", shape.name));
  }
}

void check_mass(Inspector& check, const Body& body) {
  check.positive("mass", body.mass);
  check.positive("inertia", body.inertia);
  // A thin plate has equality, and its moments typed to three digits may miss it by this much.
  constexpr double rounding = 0.01;
  const Vec3& moments = body.inertia;
  const double largest = std::max({moments.x, moments.y, moments.z});
  if (largest > (moments.x + moments.y + moments.z - largest) * (1 + rounding)) {
    check.refuse("inertia", fmt::format("[{}, {}, {}] is impossible: no principal moment can exceed the sum "
                                        "of the other two (the triangle inequality)",
                                        moments.x, moments.y, moments.z));
  }
}

void check_start(Inspector& check, const Body& body) {
  const BodyState& start = body.start;
  check.finite("position", start.position);
  check.finite("velocity", start.velocity);
  check.finite("angular_velocity", start.angular_velocity);
  constexpr double single_precision_drift = 1e-5;
  if (!(std::abs(length_of(start.orientation) - 1) <= single_precision_drift)) {
    check.refuse("orientation", fmt::format("expected a unit quaternion, found one of length {}",
                                            length_of(start.orientation)));
  }
  if (body.motion != Motion::fixed) return;
  const char* const cannot_move = "a static body cannot move; make its motion \"kinematic\"";
  if (start.velocity != Vec3{}) check.refuse("velocity", cannot_move);
  if (start.angular_velocity != Vec3{}) check.refuse("angular_velocity", cannot_move);
}

void check_bodies(Inspector& check, const Scene& scene) {
  std::unordered_set<std::string_view> names;
  for (std::size_t i = 0; i < scene.bodies.size() && !check.fault(); ++i) {
    const Body& body = scene.bodies[i];
    check.enter("body", i);
    if (i == limits::bodies) {
      check.refuse(
          "", fmt::format("{} bodies are too many; the limit is {}", scene.bodies.size(), limits::bodies));
    }
    if (body.name.empty()) check.refuse("name", "expected a name, found empty text");
    if (!names.insert(body.name).second) {
      check.refuse("name",
                   fmt::format("duplicate body '{}'; each needs a name of its own", printable(body.name)));
    }
    check_shape(check, body);
    if (body.motion == Motion::dynamic) check_mass(check, body);
    check_start(check, body);
    check.not_negative("friction", body.friction.value_or(0));
    check.share("restitution", body.restitution.value_or(0));
  }
}

void check_loads(Inspector& check, const Scene& scene) {
  for (std::size_t i = 0; i < scene.loads.size(); ++i) {
    const Load& load = scene.loads[i];
    check.enter("load", i);
    if (!check.known_body("body", load.body, scene)) return;
    const Body& body = scene.bodies[load.body];
    if (body.motion != Motion::dynamic) {
      check.refuse("body", fmt::format("'{}' is {}, so no load can move it; expected a dynamic body",
                                       printable(body.name), name_of(body.motion)));
    }
    check.finite("force", load.force);
    check.finite("torque", load.torque);
    if (load.from_step < 0) check.refuse("start", "the load starts before the run");
    if (load.to_step < load.from_step) check.refuse("stop", "the load stops before it starts");
  }
}

void check_pairs(Inspector& check, const Scene& scene) {
  std::set<std::pair<int, int>> seen;
  for (std::size_t i = 0; i < scene.pairs.size(); ++i) {
    const PairOverride& pair = scene.pairs[i];
    const auto [a, b] = pair.bodies;
    check.enter("pair", i);
    if (!check.known_body("bodies", a, scene) || !check.known_body("bodies", b, scene)) return;
    if (a == b) check.refuse("bodies", "expected two different bodies, found the same one twice");
    if (!seen.emplace(std::min(a, b), std::max(a, b)).second) {
      check.refuse("bodies", fmt::format("duplicate pair '{}' and '{}'; put its values in one [[pair]]",
                                         printable(scene.bodies[a].name), printable(scene.bodies[b].name)));
    }
    check.not_negative("friction", pair.friction.value_or(0));
    check.share("restitution", pair.restitution.value_or(0));
    for (const double scale : pair.inverse_mass_scale) check.not_negative("inverse_mass_scale", scale);
    for (const double scale : pair.inverse_inertia_scale) check.not_negative("inverse_inertia_scale", scale);
  }
}

}  // namespace

double length_of(const Quat& q) { return std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z); }

std::optional<SceneFault> find_fault(const Scene& scene) {
  Inspector check;
  check_world(check, scene);
  check_bodies(check, scene);
  check_loads(check, scene);
  check_pairs(check, scene);
  return check.fault();
}

void validate(const Scene& scene) {
  const std::optional<SceneFault> fault = find_fault(scene);
  if (!fault) return;
  const std::string index = fault->table == "world" ? "" : fmt::format("[{}]", fault->index);
  throw InputError(fmt::format("bad scene: {}{}{}{}: {}", fault->table, index, fault->key.empty() ? "" : ".",
                               fault->key, fault->cause));
}

}  // namespace slipcheck
