#include "properties/shrink/difference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <optional>

#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"

namespace slipcheck {
namespace {

using Clauses = std::vector<std::string>;

// A body of the scene, and the twin's body of that name.
struct Namesakes {
  const Body* own;
  const Body* twin;
};

// Far above the rounding of a transform, and far below any difference that a law makes on purpose.
constexpr double unnoticed = 1e-7;

bool coincide(const Vec3& a, const Vec3& b) { return norm(a - b) <= unnoticed * (1 + norm(a)); }
double degrees_in(const Quat& turn) { return norm(rotation_vector(turn)) * 180 / std::numbers::pi; }
double degrees_between(const BodyState& a, const BodyState& b) {
  return degrees_in(b.orientation * inverse(a.orientation));
}

std::vector<Namesakes> namesakes_in(const Scene& scene, const Scene& twin) {
  std::vector<Namesakes> all;
  for (const Body& body : scene.bodies) {
    const auto same = std::ranges::find(twin.bodies, body.name, &Body::name);
    if (same != twin.bodies.end()) all.push_back({&body, &*same});
  }
  return all;
}

// The factors on masses, lengths and times. A shorter step alone is no change of units.
Transform units_between(const Scene& scene, const Scene& twin, const Namesakes& moving) {
  const Transform units{.mass = moving.twin->mass / moving.own->mass,
                        .length = outer_radius(*moving.twin) / outer_radius(*moving.own),
                        .time = twin.world.dt / scene.world.dt};
  const auto pace = [](const Scene& of, const Body& body) {
    const double dt = of.world.dt;
    return (norm(body.start.velocity) * dt + norm(of.world.gravity) * dt * dt) / outer_radius(body);
  };
  const double own_pace = pace(scene, *moving.own);
  const bool keeps_pace = std::abs(pace(twin, *moving.twin) - own_pace) <= unnoticed * own_pace;
  return keeps_pace ? units : Transform{.mass = units.mass, .length = units.length};
}

// The turn, offset and boost that take one body to its twin, if they take all the others to theirs too.
std::optional<Transform> motion_between(const std::vector<Namesakes>& bodies, Transform transform) {
  const BodyState& from = bodies.front().own->start;
  const BodyState& to = bodies.front().twin->start;
  transform.turn = to.orientation * inverse(transformed(from, transform, 0).orientation);
  const BodyState turned = transformed(from, transform, 0);
  if (!coincide(to.position, turned.position))
    transform.offset = (to.position - turned.position) / transform.length;
  if (!coincide(to.velocity, turned.velocity))
    transform.boost = transform.time / transform.length * (to.velocity - turned.velocity);
  const auto is_taken_there = [&](const Namesakes& body) {
    const BodyState moved = transformed(body.own->start, transform, 0);
    const BodyState& wanted = body.twin->start;
    return coincide(wanted.position, moved.position) && coincide(wanted.velocity, moved.velocity) &&
           coincide(wanted.angular_velocity, moved.angular_velocity) &&
           degrees_between(moved, wanted) < 100 * unnoticed;
  };
  return std::ranges::all_of(bodies, is_taken_there) ? std::optional(transform) : std::nullopt;
}

void tell_units(Clauses& clauses, const Transform& units) {
  for (const auto& [what, factor] : {std::pair("masses", units.mass), std::pair("lengths", units.length),
                                     std::pair("times", units.time)}) {
    if (std::abs(factor - 1) > unnoticed)
      clauses.push_back(fmt::format("its {} are {:.3g} × as large", what, factor));
  }
}

void tell_motion(Clauses& clauses, const Transform& motion) {
  const double degrees = degrees_in(motion.turn);
  if (motion.mirror) clauses.emplace_back("it is the scene's mirror image");
  if (!motion.mirror && degrees > 100 * unnoticed)
    clauses.push_back(fmt::format("it is turned by {:.3g}°", degrees));
  if (motion.offset != Vec3{}) clauses.push_back(fmt::format("it is moved by {:.4g} m", norm(motion.offset)));
  if (motion.boost != Vec3{})
    clauses.push_back(fmt::format("everything in it moves at a further {:.3g} m/s", norm(motion.boost)));
}

void tell_start(Clauses& clauses, const Namesakes& body) {
  const BodyState& own = body.own->start;
  const BodyState& twin = body.twin->start;
  const std::string& name = body.own->name;
  if (!coincide(own.position, twin.position))
    clauses.push_back(fmt::format("{} starts {:.3g} m away", name, norm(twin.position - own.position)));
  if (!coincide(own.velocity, twin.velocity))
    clauses.push_back(
        fmt::format("{} moves at a further {:.3g} m/s", name, norm(twin.velocity - own.velocity)));
  if (const double degrees = degrees_between(own, twin); degrees > 100 * unnoticed)
    clauses.push_back(fmt::format("the axes of {} are turned by {:.3g}°", name, degrees));
}

void tell_placement(Clauses& clauses, const Scene& scene, const Scene& twin,
                    const std::vector<Namesakes>& bodies) {
  const auto moving = std::ranges::find_if(
      bodies, [](const Namesakes& body) { return is_dynamic(*body.own) && is_dynamic(*body.twin); });
  if (moving == bodies.end()) return;
  // Two shapes have no common measure of length.
  Transform units =
      moving->own->shape == moving->twin->shape ? units_between(scene, twin, *moving) : Transform{};
  tell_units(clauses, units);
  if (units.time == 1 && twin.world.dt != scene.world.dt)
    clauses.push_back(fmt::format("its step is {:.3g} × as long", twin.world.dt / scene.world.dt));
  std::optional<Transform> motion = motion_between(bodies, units);
  units.mirror = true;
  if (!motion) motion = motion_between(bodies, units);
  if (motion) return tell_motion(clauses, *motion);
  for (const Namesakes& body : bodies) {
    if (body.twin->shape != body.own->shape) continue;  // tell_shape names that
    if (!coincide(body.twin->half_extents, units.length * body.own->half_extents)) {
      clauses.push_back(body.own->name + " has another size");
    } else {
      tell_start(clauses, body);
    }
  }
}

// "it lacks ball", for the bodies of `scene` that `other` has not.
void tell_surplus(Clauses& clauses, const char* opening, const Scene& scene, const Scene& other) {
  std::vector<std::string> names;
  for (const Body& body : scene.bodies) {
    if (std::ranges::count(other.bodies, body.name, &Body::name) == 0) names.push_back(body.name);
  }
  if (names.size() > 3) names = {fmt::format("{} bodies", names.size())};
  if (!names.empty()) clauses.push_back(fmt::format("{} {}", opening, fmt::join(names, ", ")));
}

void tell_shape(Clauses& clauses, const Body& own, const Body& twin) {
  if (own.shape != twin.shape) {
    clauses.push_back(fmt::format("{} is a {}, not a {}", own.name, name_of(twin.shape), name_of(own.shape)));
    return;
  }
  const auto tell_count = [&](const char* what, std::size_t before, std::size_t after) {
    if (before != after)
      clauses.push_back(fmt::format("{} has {} {}, not {}", own.name, after, what, before));
  };
  const auto count_heights = [](const Body& body) {
    return body.heights.empty() ? 0 : body.heights.size() * body.heights[0].size();
  };
  if (own.shape == Shape::hull) tell_count("points", own.points.size(), twin.points.size());
  tell_count("triangles", own.triangles.size(), twin.triangles.size());
  tell_count("heights", count_heights(own), count_heights(twin));
  tell_count("parts", own.parts.size(), twin.parts.size());
}

void tell_settings(Clauses& clauses, const Scene& scene, const Scene& twin,
                   const std::vector<Namesakes>& bodies) {
  if (!std::ranges::is_sorted(bodies, {}, &Namesakes::twin))
    clauses.emplace_back("its bodies are created in another order");
  for (const auto& [own, other] : bodies) {
    tell_shape(clauses, *own, *other);
    if (own->motion != other->motion)
      clauses.push_back(fmt::format("{} is {}", own->name, name_of(other->motion)));
    if (own->friction != other->friction || own->restitution != other->restitution)
      clauses.push_back(own->name + " has another material");
  }
  if (scene.world.gravity != Vec3{} && twin.world.gravity == Vec3{})
    clauses.emplace_back(twin.loads.size() > scene.loads.size() ? "loads stand in for gravity"
                                                                : "it has no gravity");
  if (scene.world.rolling_friction > 0 && twin.world.rolling_friction == 0)
    clauses.emplace_back("it has no rolling friction");
  if (twin.world.friction != scene.world.friction || twin.world.restitution != scene.world.restitution) {
    clauses.emplace_back(twin.pairs.empty()
                             ? "its friction or restitution differs"
                             : "a pair's override stands in for the world's friction and restitution");
  }
}

}  // namespace

std::string difference_text(const Scene& scene, const Scene& twin) {
  if (twin == scene) return "it is the same scene, run again";
  const std::vector<Namesakes> bodies = namesakes_in(scene, twin);
  Clauses clauses;
  tell_surplus(clauses, "it lacks", scene, twin);
  tell_surplus(clauses, "it also has", twin, scene);
  tell_placement(clauses, scene, twin, bodies);
  tell_settings(clauses, scene, twin, bodies);
  return clauses.empty() ? "it has the same bodies and start, with other details"
                         : fmt::format("{}", fmt::join(clauses, "; "));
}

}  // namespace slipcheck
