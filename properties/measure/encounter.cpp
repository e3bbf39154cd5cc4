#include "properties/measure/encounter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "properties/measure/geometry.hpp"

namespace slipcheck {
namespace {

bool can_support(const Body& support, const Body& body) {
  if (!is_dynamic(body) || support.shape == Shape::capsule) return false;
  return body.shape == Shape::sphere || (support.shape != Shape::sphere && !is_dynamic(support));
}

bool is_over_face(const Encounter& encounter, int frame) {
  const Body& support = encounter.support();
  if (support.shape != Shape::box) return true;
  const BodyState& base = encounter.support_state(frame);
  const Vec3 local = rotate(inverse(base.orientation), encounter.state(frame).position - base.position);
  const double radius = outer_radius(encounter.body());
  return local.z > 0 && std::abs(local.x) + radius <= support.half_extents.x &&
         std::abs(local.y) + radius <= support.half_extents.y;
}

Touch read_touch(const Encounter& encounter, int frame, double level) {
  const BodyState& state = encounter.state(frame);
  const BodyState& base = encounter.support_state(frame);
  const Body& support = encounter.support();
  Touch touch{.next_gap = std::numeric_limits<double>::infinity()};
  touch.normal = support.shape == Shape::sphere ? direction(state.position - base.position)
                                                : rotate(normalized(base.orientation), unit_z);
  const double surface = dot(base.position, touch.normal) + support.radius + support.half_extents.z;
  touch.gap = dot(state.position, touch.normal) - surface -
              extent_along(encounter.body(), state.orientation, touch.normal);
  for (const Vec3& point : low_points(encounter.body(), state, touch.normal)) {
    const double gap = dot(point, touch.normal) - surface;
    if (gap > touch.gap + level) {
      touch.next_gap = std::min(touch.next_gap, gap);
    } else {
      touch.point += point;
      ++touch.points;
    }
  }
  touch.point = touch.point / std::max(touch.points, 1);
  touch.velocity = point_velocity(state, touch.point) - point_velocity(base, touch.point);
  return touch;
}

// A plane's normal is given. Any other comes from a difference of positions, most engines find a box's
// by iteration, and one that turns during the step may be taken at any time within it.
double normal_blur(const Encounter& encounter, int step, const Judging& judging) {
  const Shape shape = encounter.support().shape;
  double turn_rate = 0;
  for (const int frame : {step, step + 1}) {
    const BodyState& state = encounter.state(frame);
    const BodyState& base = encounter.support_state(frame);
    const Vec3& normal = encounter.touches[frame].normal;
    turn_rate = std::max(turn_rate, shape == Shape::sphere
                                        ? norm(tangential(state.velocity - base.velocity, normal)) /
                                              (encounter.body().radius + encounter.support().radius)
                                        : norm(cross(base.angular_velocity, normal)));
  }
  const double conditioning = shape == Shape::plane ? 1 : encounter.sizes.reach / encounter.sizes.size;
  return rounding(judging, conditioning) + (shape == Shape::box ? judging.iteration_tolerance : 0) +
         2 * encounter.dt() * turn_rate;
}

Exchange read_exchange(const Encounter& encounter, int step, const Judging& judging) {
  const Body& body = encounter.body();
  const BodyState& before = encounter.state(step);
  const BodyState& after = encounter.state(step + 1);
  const Vec3 torque = applied(encounter.scene, encounter.body_index, step).torque;
  const Vec3& normal = encounter.touches[step].normal;
  Exchange exchange;
  // The lighter of two free bodies shows the impulse with less rounding.
  const bool from_support = is_dynamic(encounter.support()) && encounter.support().mass < body.mass;
  const int witness = from_support ? encounter.support_index : encounter.body_index;
  const double mass = encounter.scene.bodies[witness].mass;
  const Vec3 change =
      encounter.run.states[step + 1][witness].velocity - encounter.run.states[step][witness].velocity;
  exchange.impulse = (from_support ? -1 : 1) *
                     (mass * change - encounter.dt() * applied(encounter.scene, witness, step).force);
  exchange.normal = dot(exchange.impulse, normal);
  exchange.friction = tangential(exchange.impulse, normal);
  exchange.couple = spin_momentum(body, after) - spin_momentum(body, before) - encounter.dt() * torque;
  exchange.blur = normal_blur(encounter, step, judging);
  exchange.noise =
      exact_in_contact(judging, mass * encounter.sizes.speed) + exchange.blur * norm(exchange.impulse);
  return exchange;
}

}  // namespace

bool Encounter::on_floor() const {
  return support().shape != Shape::sphere && !is_dynamic(support()) &&
         support().start.angular_velocity == Vec3{};
}

Vec3 Encounter::pull(int step) const {
  const Vec3 own = applied(scene, body_index, step).force / body().mass;
  return is_dynamic(support()) ? own - applied(scene, support_index, step).force / support().mass : own;
}

int Encounter::first_push() const {
  return static_cast<int>(std::ranges::find_if(exchanges, &Exchange::pushes) - exchanges.begin());
}

double Encounter::spin(int step) const {
  return std::max(norm(state(step).angular_velocity), norm(state(step + 1).angular_velocity));
}

std::optional<Encounter> read_encounter(const Scene& scene, const Trajectory& run, const Judging& judging) {
  if (scene.bodies.size() != 2 || scales_masses(scene)) return std::nullopt;
  const int body = can_support(scene.bodies[0], scene.bodies[1]) ? 1 : 0;
  if (!can_support(scene.bodies[1 - body], scene.bodies[body])) return std::nullopt;
  Encounter encounter{.scene = scene,
                      .run = run,
                      .body_index = body,
                      .support_index = 1 - body,
                      .friction = friction_between(scene, 0, 1),
                      .restitution = restitution_between(scene, 0, 1),
                      .sizes = magnitudes(scene, run)};
  const double level = std::min(rounding(judging, encounter.sizes.reach), encounter.sizes.size / 100);
  const int frames = static_cast<int>(run.states.size());
  encounter.touches.reserve(frames);
  encounter.exchanges.reserve(frames);
  for (int frame = 0; frame < frames && is_over_face(encounter, frame); ++frame) {
    encounter.touches.push_back(read_touch(encounter, frame, level));
    if (frame > 0) encounter.exchanges.push_back(read_exchange(encounter, frame - 1, judging));
  }
  if (encounter.exchanges.empty()) return std::nullopt;
  return encounter;
}

void reach_contact_regimes(Findings& findings, const Encounter& encounter, int step) {
  const Touch& touch = encounter.touches[step];
  const Exchange& exchange = encounter.exchanges[step];
  if (touch.gap < 0) {
    findings.reach("overlapping");
  } else {
    const bool near = touch.gap <= encounter.scene.world.speculative_distance || exchange.pushes();
    findings.reach(near ? "speculative" : "open");
  }
  if (!exchange.pushes()) return;
  constexpr std::array counts{"one point", "two points", "three points", "four points"};
  findings.reach(counts.at(std::clamp(touch.points, 1, 4) - 1));
  if (touch.approach() > 2 * encounter.dt() * encounter.sizes.acceleration) findings.reach("impact");
  const bool slips = norm(encounter.touches[step + 1].slip()) > encounter.sizes.speed / 100;
  findings.reach(slips ? "slip" : "stick");
}

Measure described(const Findings& findings, const Encounter& encounter, const Judging& judging, double driver,
                  const char* if_empty) {
  Measure measure = findings.result(driver, if_empty);
  if (!wants_diagnosis(measure, judging)) return measure;
  const int step = std::clamp(measure.step - 1, 0, encounter.steps() - 1);
  const Exchange& exchange = encounter.exchanges[step];
  measure.contact = fmt::format("gap {:.4g} mm, normal impulse {:.3g} N s, friction impulse {:.3g} N s",
                                1000 * encounter.touches[step].gap, exchange.normal, norm(exchange.friction));
  return measure;
}

}  // namespace slipcheck
