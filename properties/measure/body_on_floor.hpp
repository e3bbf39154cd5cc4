#pragma once

// A ball, or a body on a flat foot, that starts lying on a floor, pressed down by a steady force. What is
// said of a box holds for a cylinder on its cap, a hull and a compound, with the Foot of faces.hpp for its
// face.
//
// The applied acceleration is p into the floor and f along it. An engine that makes contacts only on
// overlap lets the body move freely for a step before it holds it. Semi-implicit Euler then moves it p h²
// down, and a push that friction could hold moves it up to μ p h² sideways. The sum is the settling
// distance
//
//   s = (1 + μ) p h².
//
// Friction acts at the height H below the centre of a sliding box, so the centre of pressure moves μ H
// towards the leading edge. With w the least half width of the face, the box stays flat while its tipping
// margin t = 1 − μ H / w is positive. The other symbols are listed in allowance.hpp.

#include "properties/measure/contact_history.hpp"
#include "properties/measure/faces.hpp"

namespace slipcheck {

struct BodyOnFloor {
  Vec3 normal;
  double pressing = 0;  // m/s²: the applied acceleration into the floor
  Vec3 sideways;        // m/s²: and along it
  Vec3 velocity;        // of the centre at the start, relative to the floor
  Vec3 slip;            // of the point below the centre at the start
  double spin = 0;      // rad/s about the normal at the start
  double height = 0;    // m: of the centre
  // The half widths of a box's face, as vectors in the body frame. Zero for any other shape.
  std::array<Vec3, 2> face{};
  Foot foot;            // empty for a ball
  double settling = 0;  // m: the settling distance s

  // The share of its least half width that a box has to spare before friction tips it.
  double tipping_margin = 1;

  // m: the height of the highest corner over the lowest, in this orientation.
  double rocking(const Quat& orientation) const;

  double corner_radius() const { return face[0] == Vec3{} ? foot.radius : norm(face[0] + face[1]); }
};

// Whether a box stays within its tipping limit by more than settling can upset. slide-stays-flat lets it
// rock by (3 + 1 / t) s, which is at most 4 s / t since t ≤ 1. That must be less than the width t w that
// the box has to spare. The least margin is chosen, to keep 1 / t bounded.
inline bool is_safe_from_tipping(double friction, double height, double half_width, double settling) {
  const double margin = 1 - friction * height / half_width;
  constexpr double least_margin = 0.05;
  const double most_rocking = 4 * settling / margin;
  return margin > least_margin && most_rocking < margin * half_width;
}

// Nothing, unless there is no bounce or rolling friction, a box is flat, not turning over and too low for
// friction to tip it, and a ball's inertia is isotropic.
std::optional<BodyOnFloor> read_body_on_floor(const ContactHistory& history);

constexpr const char* not_a_body_on_a_floor =
    "the scene is not a ball, or a flat body within its tipping limit, lying on a floor without restitution "
    "or rolling friction";

// Whether a spin in place is braked alike by every load on the foot's corners. Over a floor of several
// pieces, an engine may also load the points where their edges cross the foot.
bool has_one_braking_arm(const ContactHistory& history, const BodyOnFloor& setup);

// Whether the body starts with a face, or a capsule or cylinder with its side, at right angles to `up`. For a
// body that is not dynamic, that may also be its flat top.
bool is_level(const Body& body, const Vec3& up);

// Whether a level body is a capsule or a cylinder on its side, and whether it is on a face.
bool lies_on_side(const Body& body, const Vec3& up);
inline bool lies_on_face(const Body& body, const Vec3& up) {
  return body.shape != Shape::sphere && !lies_on_side(body, up);
}

// The sine of the angle by which a body that started level has left that attitude. A ball never does.
double tilt_since_start(const Body& body, const BodyState& state, const Vec3& up);

// The fastest that the body falls or rises, or that a box's corner swings about its centre, in the run.
double settling_speed(const ContactHistory& history, const BodyOnFloor& setup);

// The velocity, relative to the floor, of the point of the body that is below its centre.
Vec3 slip_below_centre(const ContactHistory& history, const BodyOnFloor& setup, int frame);

// The slope of the least-squares line through the running totals of `effect` against the running totals of
// the normal impulse, over the first `steps` steps. The first step is left out, since the body settles in
// it. The fit is against the normal impulse and not against time, so that a contact which comes and goes
// gives the same slope.
struct ImpulseRate {
  double slope = 0;
  double normal_total = 0;  // N s
};
ImpulseRate rate_per_normal_impulse(const ContactHistory& history, int steps,
                                    const std::function<double(const StepImpulse&)>& effect);

// Plots that slope as it stands in each frame before `steps`, once the floor has pushed.
void plot_rate_so_far(Comparisons& comparisons, Quantity quantity, const ContactHistory& history, int steps,
                      const std::function<double(const StepImpulse&)>& effect);

// If each point (x, y) of the fit is off by at most d in y, the slope is off by at most
// d Σ|x − x̄| / Σ(x − x̄)². For points spread evenly over a range N, that is
// d (N / 4) / (N² / 12) = 3 d / N.
constexpr double slope_error_gain = 3;

}  // namespace slipcheck
