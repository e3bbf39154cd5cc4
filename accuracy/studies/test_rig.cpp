#include "accuracy/studies/test_rig.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "slipcheck/error.hpp"

namespace slipcheck::studies {
namespace {

// Nothing in a study comes near this size, and the squares of smaller numbers stay finite.
bool is_sane(const BodyState& state) {
  const Quat& q = state.orientation;
  return norm(state.position) + norm(state.velocity) + norm(state.angular_velocity) + std::abs(q.w) +
             norm({q.x, q.y, q.z}) <
         1e30;
}

Body resting(Body body, double mass, double height) {
  body.mass = mass;
  body.inertia = solid_inertia(body);
  body.start.position.z = height;
  return body;
}

}  // namespace

Trajectory simulate(Engine& engine, const Scene& scene) {
  if (const auto reason = why_unsupported(engine.info(), scene)) throw NoData("unsupported: " + *reason);
  Outcome outcome = engine.run(scene, {});
  if (outcome.status == Outcome::Status::error) throw EngineFailed("engine error: " + outcome.reason);
  if (outcome.status == Outcome::Status::unsupported) throw NoData("unsupported: " + outcome.reason);
  if (outcome.status == Outcome::Status::undecided) throw NoData("undecided: " + outcome.reason);

  const std::vector<Frame>& states = outcome.trajectory.states;
  if (std::ssize(states) != scene.world.steps + 1) throw EngineFailed("engine error: frames are missing");
  for (const Frame& frame : states) {
    if (frame.size() != scene.bodies.size()) throw EngineFailed("engine error: bodies are missing");
    if (!std::ranges::all_of(frame, is_sane)) throw NoData("a state was not finite");
  }
  return std::move(outcome.trajectory);
}

Body ball(double radius, double mass) {
  return resting({.name = "ball", .shape = Shape::sphere, .radius = radius}, mass, radius);
}

Body box(const Vec3& half_extents, double mass) {
  return resting({.name = "box", .shape = Shape::box, .half_extents = half_extents}, mass, half_extents.z);
}

Body slab() { return box({0.25, 0.25, 0.0625}, 1); }

Scene TestRig::on_floor(const Body& body, int steps) const {
  Body floor{.name = "floor", .shape = Shape::plane, .motion = Motion::fixed};
  if (!info.has_pair(Shape::plane, body.shape)) {
    floor.shape = Shape::box;
    floor.half_extents = {8, 8, 0.5};
    floor.start.position.z = -0.5;
  }
  return {.world = {.dt = 0.005, .steps = steps, .friction = 0.5}, .bodies = {floor, body}};
}

Scene TestRig::stack(int count, double top_mass, int steps) const {
  constexpr double half = 0.125;
  const auto layer = [&](int level) {
    const double mass = level == count - 1 ? top_mass : 1;
    Body body = info.has_pair(Shape::box, Shape::box) ? box({half, half, half}, mass) : ball(half, mass);
    body.name += std::to_string(level);
    body.start.position.z += 2 * half * level;
    return body;
  };
  Scene scene = on_floor(layer(0), steps);
  for (int level = 1; level < count; ++level) scene.bodies.push_back(layer(level));
  return scene;
}

std::unique_ptr<Engine> TestRig::variant(const std::string& key, double value) const {
  if (!configured.with_option) return nullptr;
  try {
    return configured.with_option(key, fmt::format("{}", value))();
  } catch (const InputError&) {
    return nullptr;
  }
}

double TestRig::ulp(double value) const {
  return std::ldexp(1.0, std::ilogb(value) - (info.precision == Precision::float32 ? 23 : 52));
}

std::string rough(double value) {
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (size >= 9.95 && size < 1e5) return fmt::format("{:.0f}", value);
  if (size >= 1e-3 && size < 1e5) return fmt::format("{:.2g}", value);
  const std::string padded = fmt::format("{:.1e}", value);
  const std::size_t mark = padded.find('e');
  return mark == std::string::npos
             ? padded
             : fmt::format("{}e{}", padded.substr(0, mark), std::stoi(padded.substr(mark + 1)));
}

}  // namespace slipcheck::studies
