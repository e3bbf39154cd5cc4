#pragma once

// A box or ball that starts lying on a floor, pressed down by a steady force.

#include "properties/measure/contact_history.hpp"

namespace slipcheck {

struct BodyOnFloor {
  Vec3 normal;
  double pressing = 0;  // m/s²: the applied acceleration into the floor
  Vec3 sideways;        // m/s²: and along it
  Vec3 velocity;        // of the centre at the start, relative to the floor
  Vec3 slip;            // of the point below the centre at the start
  double spin = 0;      // rad/s about the normal at the start
  double height = 0;    // m: of the centre
  // The half widths of a box's face, as vectors in the body frame. Zero for a ball.
  std::array<Vec3, 2> face{};
  // m: how far the forces move a body in one step, which is how far an engine that makes contacts
  // only on overlap lets it drop or tip before it holds it.
  double settling = 0;

  // The share of its least half width that a box has to spare before friction tips it.
  double tipping_margin = 1;

  double corner_radius() const { return norm(face[0] + face[1]); }
};

// Whether a box stays within its tipping limit by more than settling can upset. Near the limit gravity
// restores it weakly, so a drop of `settling` rocks it by that over the margin that is left.
inline bool is_safe_from_tipping(double friction, double height, double half_width, double settling) {
  const double margin = 1 - friction * height / half_width;
  return margin > 0.05 && 4 * settling / margin < margin * half_width;
}

// Nothing, unless there is no bounce, a box is flat, not turning over and too low for friction to tip
// it, and a ball's inertia is isotropic.
std::optional<BodyOnFloor> read_body_on_floor(const ContactHistory& history);

constexpr const char* not_a_body_on_a_floor =
    "the scene is not a ball, or a box within its tipping limit, lying on a floor without restitution";

// Whether `value` is zero but for the rounding of a scene whose terms have size `scale`.
inline bool is_negligible(double value, double scale) { return std::abs(value) <= 1e-9 * scale; }

// The fastest that the body falls or rises, or that a box's corner swings about its centre, in the run.
double settling_speed(const ContactHistory& history, const BodyOnFloor& setup);

// The velocity, relative to the floor, of the point of the body that is below its centre.
Vec3 slip_below_centre(const ContactHistory& history, const BodyOnFloor& setup, int frame);

// The slope of the least-squares line through the running totals of `effect` against the running totals
// of the normal impulse, over the first `steps` steps. The first step is left to settling. Against the
// normal impulse, not time, a contact that flickers changes nothing.
struct ImpulseRate {
  double slope = 0;
  double normal_total = 0;  // N s
};
ImpulseRate rate_per_normal_impulse(const ContactHistory& history, int steps,
                                    const std::function<double(const StepImpulse&)>& effect);

}  // namespace slipcheck
