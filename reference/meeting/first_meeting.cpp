#include "reference/meeting/first_meeting.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/collision/pairs.hpp"
#include "scene/interrupt.hpp"

namespace slipcheck::reference {
namespace {

constexpr double forever = std::numeric_limits<double>::infinity();

// The first positive root of room + rate t - bend t^2 / 2.
double time_to_use_up(double room, double rate, double bend) {
  const double root = std::sqrt(rate * rate + 2 * bend * room);
  if (rate < 0) return 2 * room / (root - rate);
  return bend > 0 ? (rate + root) / bend : forever;
}

// For how long, out of `time`, the other body surely stays `level` clear of the plane across n that bounds
// the carrier and turns with it. A corner at q from the carrier's centre has the height n . q, whose second
// derivative is n'' . q + 2 n' . q' + n . q''.
double time_clear(const Hull& carrier, const Hull& other, const Vec3& n, double level, double time) {
  const Vec3 offset = other.centre - carrier.centre;
  const Vec3 velocity = other.velocity - carrier.velocity;
  const Vec3 swing = cross(carrier.spin, n);
  const double spin = norm(other.spin);
  const double spin_across = std::min(spin, norm(cross(other.spin, n)) + spin * norm(swing) * time);
  double clear = forever;
  for (const Vec3& arm : other.arms()) {
    const Vec3 whirl = cross(other.spin, arm);
    const double room = dot(n, offset + arm) - carrier.extent(n) - other.radius - level;
    const double rate = dot(swing, offset + arm) + dot(n, velocity + whirl);
    const double furthest = norm(offset) + norm(arm) + norm(velocity) * time;
    const double bend = norm(swing) * (norm(carrier.spin) * furthest + 2 * (norm(velocity) + norm(whirl))) +
                        spin_across * norm(whirl);
    clear = std::min(clear, time_to_use_up(std::max(room, 0.0), rate, bend));
  }
  return clear;
}

// The fastest that the gap can change within `time`.
double closing_bound(const Hull& a, const Hull& b, double time) {
  const double speed = norm(b.velocity - a.velocity);
  const auto turning = [&](const Hull& hull, const Hull& other) {
    const double span = norm(b.centre - a.centre) + speed * time + norm(other.half_extents);
    return norm(hull.spin) * (hull.plane ? span : norm(hull.half_extents));
  };
  return speed + turning(a, b) + turning(b, a);
}

// Conservative advancement, and then bisection. Each advance is safe, or is so short that the gap changes by
// less than `resolution`, which makes it step over the level rather than creep up to it.
std::optional<double> time_of_level(const Hull& a, const Hull& b, double level, double time,
                                    double resolution) {
  const double shortest = std::max(resolution / closing_bound(a, b, time), 1e-15 * time);
  double before = 0, after = 0;
  for (;;) {
    checkpoint();
    const Hull moved_a = a.after(after), moved_b = b.after(after);
    const Distance distance = distance_between(moved_a, moved_b);
    if (distance.gap < level) break;
    double advance = shortest;
    const double left = time - after;
    if (!b.plane) advance = std::max(advance, time_clear(moved_a, moved_b, distance.normal, level, left));
    if (!a.plane) advance = std::max(advance, time_clear(moved_b, moved_a, -distance.normal, level, left));
    if (!(left > 0) || (advance > shortest && advance >= left)) return std::nullopt;
    before = after;
    after = std::min(time, after + advance);
  }
  for (int bit = 0; bit < std::numeric_limits<double>::digits; ++bit) {
    const double middle = (before + after) / 2;
    (distance_between(a.after(middle), b.after(middle)).gap < level ? after : before) = middle;
  }
  return after;
}

Vector velocity_at(const Solid& solid, const Vector& point) {
  return solid.velocity.linear + cross(solid.velocity.angular, point - solid.position);
}

}  // namespace

std::optional<Meeting> first_meeting(std::span<const Solid> solids, Seams& seams, int a, int b, double time,
                                     const Sinking& sinking) {
  const Hull &hull_a = seams.hull(a), &hull_b = seams.hull(b);
  const double travel = time * closing_bound(hull_a, hull_b, time);
  if (!(travel > 0) || least_gap(hull_a, hull_b) > travel) return std::nullopt;
  const Tolerances tolerances = tolerances_of(solids[a], solids[b]);
  const double noise = 4 * (tolerances.rounding + std::numeric_limits<double>::epsilon() * travel);

  const auto level_from = [&](double gap) {
    if (gap > tolerances.touch && !sinking.in_contact) return 0.0;
    return std::min(gap, 0.0) - sinking.share_of_size * tolerances.size;
  };
  const auto search = [&](double level) {
    return time_of_level(hull_a, hull_b, level - noise, time, tolerances.touch);
  };
  double level = level_from(distance_between(hull_a, hull_b).gap);
  std::optional<double> delay = search(level);
  if (!delay) return std::nullopt;
  // A body that has sunk into one tile enters the next just as deep, and that is no meeting.
  if (const std::optional<double> gap = seams.gap_across(a, b); gap && level_from(*gap) < level) {
    level = level_from(*gap);
    delay = search(level);
    if (!delay) return std::nullopt;
  }
  return Meeting{a, b, level, *delay, distance_between(hull_a.after(*delay), hull_b.after(*delay)).normal};
}

// Newton's method, which doubles the digits each time. It is only to remove the error of the search in
// double. The points of a deep overlap, or a graze, may ask for more than that, and then the estimate stands.
Real refine_meeting(const Solid& a, const Solid& b, double level, const Real& estimate) {
  constexpr int iterations = 2;
  const Tolerances tolerances = tolerances_of(a, b);
  Real time = estimate;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    Solid moved_a = a, moved_b = b;
    advance_pose(moved_a, a.velocity, time);
    advance_pose(moved_b, b.velocity, time);
    const Manifold manifold = collide_shapes(moved_a, moved_b, tolerances.touch);
    if (manifold.points.empty()) break;
    const Contact nearest =
        std::ranges::min(manifold.points, {}, [](const Contact& point) { return point.gap; });
    const Vector relative = velocity_at(moved_b, nearest.on_b) - velocity_at(moved_a, nearest.on_a);
    const Real closing = -dot(nearest.normal, relative);
    const Real excess = nearest.gap - level;
    const double negligible = 1e-9 * tolerances.size + 100 * tolerances.rounding;
    if (closing <= 0 || abs(excess) * norm(relative) > negligible * closing) break;
    time += excess / closing;
  }
  return time;
}

}  // namespace slipcheck::reference
