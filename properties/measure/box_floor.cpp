#include "properties/measure/box_floor.hpp"

#include <algorithm>

#include "properties/measure/body_on_floor.hpp"

namespace slipcheck {
namespace {

// Chosen: an engine that errs by the whole motion still stays on the floor.
constexpr double floor_margin = 2;

// A box turns about its centre, which is not in the plane, so only a turn about the normal is the same for
// both.
bool tilts(const Body& body) {
  const Vec3& spin = body.start.angular_velocity;
  return body.shape == Shape::plane &&
         !is_negligible(norm(tangential(spin, rotate(body.start.orientation, unit_z))), norm(spin));
}

}  // namespace

bool needs_box_floors(const EngineInfo& engine, const Scene& scene) {
  return why_unsupported(engine, scene) && std::ranges::none_of(scene.bodies, tilts) &&
         !why_unsupported(engine, with_box_floors(scene, {.states = {first_frame(scene)}}));
}

Scene with_box_floors(Scene scene, const Trajectory& run) {
  for (std::size_t floor = 0; floor < scene.bodies.size(); ++floor) {
    Body& box = scene.bodies[floor];
    if (box.shape != Shape::plane) continue;
    const Vec3 normal = rotate(box.start.orientation, unit_z);
    double reach = 0, radius = 0;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      if (!is_dynamic(scene.bodies[i])) continue;
      radius = std::max(radius, outer_radius(scene.bodies[i]));
      for (const Frame& frame : run.states)
        reach = std::max(reach, norm(tangential(frame[i].position - frame[floor].position, normal)));
    }
    const double half_width = floor_margin * (reach + 2 * radius);
    box.shape = Shape::box;
    // As the laws' box floors are, it is thicker than any body, and no thin sheet.
    box.half_extents = {half_width, half_width, std::max(2 * radius, half_width / 10)};
    box.start.position -= box.half_extents.z * normal;
  }
  return scene;
}

}  // namespace slipcheck
