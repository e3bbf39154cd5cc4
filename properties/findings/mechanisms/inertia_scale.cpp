// Every inertia acts as a fixed multiple s of the one given. Friction then seems to act at the arm R / s, and
// a torque gives 1 / s of its spin.

#include <fmt/format.h>

#include <array>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/acting_inertia.hpp"
#include "properties/findings/mechanisms/friction_arm.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_inertia_scale(ProbeRig& rig) {
  struct Ball {
    double radius, mass, dt;
    double inertia;  // over m R²
  };
  constexpr std::array balls{Ball{0.25, 1, 0.002, 0.4}, Ball{0.05, 0.1, 0.001, 2.0 / 3},
                             Ball{1, 200, 0.004, 0.3}};
  Readings scales;
  for (const Ball& ball : balls) {
    Setup setup = glancing(touching, {.size = ball.radius, .mass = ball.mass});
    setup.dt = ball.dt;
    Scene scene = rig.scene_of(setup);
    Body& body = scene.bodies[1];
    if (body.shape == Shape::sphere) {
      body.inertia = ball.inertia * ball.mass * ball.radius * ball.radius * Vec3{1, 1, 1};
      scales.values.push_back(ball.radius / friction_arm(rig, scene, 1).value_or(0));
    }
    if (rig.info().has_feature("loads"))
      scales.values.push_back(moment_under_torque(rig, scene, {0, 0, 1}, body.inertia.z) / body.inertia.z);
  }
  // Chosen: the least error is above what a damping of 0.5 a second gives in one of these steps.
  const double scale = scales.mean();
  if (!(std::abs(scale - 1) > 0.002 && scales.spread() < std::abs(scale - 1) / 4)) return std::nullopt;
  const auto edit = [scale](Scene& scene) {
    for (Body& body : scene.bodies) body.inertia = scale * body.inertia;
  };
  return Detected{"Inertia is " + departure_text(scale),
                  fmt::format("a body turns as if its inertia were {:.4g} times the one given", scale),
                  [edit](Imitation& imitation) { imitation.scene_edits.emplace_back(edit); }};
}

}  // namespace slipcheck::findings
