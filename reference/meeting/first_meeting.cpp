#include "reference/meeting/first_meeting.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/collision/inner_edges.hpp"
#include "reference/collision/overlap.hpp"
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

// How far a cylinder's rim reaches below the centre of its cap: |w|, with w = R n x axis. Since the root is
// concave, |w + w' t| is at most |w| + |w'| t, and also at most |w| + |w|' t + |w'|^2 t^2 / (2 |w|). Spin
// about the axis does not enter, so a wheel advances as far as a ball.
struct Dip {
  double depth = 0, rate = 0;  // |w| and |w|'
  double speed = 0, bend = 0;  // |w'|, and a bound on |w''|
};

Dip dip_of(const Hull& hull, const Vec3& n, const Vec3& spin_of_n) {
  const double radius = hull.piece->rim;
  if (radius == 0) return {};
  const Vec3 axis = hull.to_world(hull.piece->normals[0]);
  const Vec3 swing = cross(spin_of_n, n), nod = cross(hull.spin, axis);
  const Vec3 w = radius * cross(n, axis), change = radius * (cross(swing, axis) + cross(n, nod));
  return {norm(w), dot(direction(w), change), norm(change),
          radius * (norm(swing) * (norm(spin_of_n) + 2 * norm(nod)) + norm(hull.spin) * norm(nod))};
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
  const double extent = carrier.extent(n);
  const Dip dip = dip_of(other, n, carrier.spin);
  double clear = forever;
  for (const Vec3& arm : other.arms()) {
    const Vec3 whirl = cross(other.spin, arm);
    const double room = dot(n, offset + arm) - extent - other.radius - level - dip.depth;
    const double rate = dot(swing, offset + arm) + dot(n, velocity + whirl);
    const double furthest = norm(offset) + norm(arm) + norm(velocity) * time;
    const double bend = norm(swing) * (norm(carrier.spin) * furthest + 2 * (norm(velocity) + norm(whirl))) +
                        spin_across * norm(whirl);
    const auto time_with = [&](double sinking, double turning) {
      return time_to_use_up(std::max(room, 0.0), rate - sinking, bend + dip.bend + turning);
    };
    double own = time_with(dip.speed, 0);
    if (dip.depth > 0) own = std::max(own, time_with(dip.rate, dip.speed * dip.speed / dip.depth));
    clear = std::min(clear, own);
  }
  return clear;
}

// The fastest that the gap can change within `time`, between cores that are within their arms of the centres.
double closing_bound(const Hull& a, double arm_a, const Hull& b, double arm_b, double time) {
  const double speed = norm(b.velocity - a.velocity);
  const auto turning = [&](const Hull& hull, double arm, double other_arm) {
    const double span = norm(b.centre - a.centre) + speed * time + other_arm;
    return norm(hull.spin) * (hull.plane ? span : arm);
  };
  return speed + turning(a, arm_a, arm_b) + turning(b, arm_b, arm_a);
}

double closing_bound(const Hull& a, const Hull& b, double time) {
  return closing_bound(a, a.piece->arm, b, b.piece->arm, time);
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
    (distance_between(a.after(middle), b.after(middle), level).gap < level ? after : before) = middle;
  }
  return after;
}

Vector velocity_at(const Solid& solid, const Vector& point) {
  return solid.velocity.linear + cross(solid.velocity.angular, point - solid.position);
}

// The search for the meetings of two bodies' pieces.
class MeetingSearch {
 public:
  MeetingSearch(std::span<const Solid> solids, Seams& seams, int a, int b, const Sinking& sinking)
      : seams_(seams), a_(a), b_(b), tolerances_(tolerances_of(solids[a], solids[b])), sinking_(sinking) {}

  double level_from(double gap, bool in_contact) const {
    if (gap > tolerances_.touch && !in_contact) return 0.0;
    return std::min(gap, 0.0) - sinking_.share_of_size * tolerances_.size;
  }

  std::optional<Meeting> of_pieces(int piece_a, int piece_b, double level, double time) {
    const Hull a = seams_.hull(a_).with_piece(piece_a), b = seams_.hull(b_).with_piece(piece_b);
    const double travel = time * closing_bound(a, b, time);
    if (!(travel > 0)) return std::nullopt;
    const double noise = 4 * (tolerances_.rounding + std::numeric_limits<double>::epsilon() * travel);
    const auto search = [&] { return time_of_level(a, b, level - noise, time, tolerances_.touch); };
    std::optional<double> delay = search();
    if (!delay) return std::nullopt;
    // A body that has sunk into one tile enters the next just as deep, and that is no meeting.
    if (const std::optional<double> gap = seams_.gap_across({a_, piece_a}, {b_, piece_b});
        gap && level_from(*gap, sinking_.in_contact) < level) {
      level = level_from(*gap, sinking_.in_contact);
      delay = search();
      if (!delay) return std::nullopt;
    }
    return Meeting{a_,      b_,     level, *delay, distance_between(a.after(*delay), b.after(*delay)).normal,
                   piece_a, piece_b};
  }

  // Each pair of pieces has a level of its own. Those that a plane of present contact parts are in that
  // contact too, so a flat mesh acts as its plane does. A wall or a crease rises through that plane, and is
  // met at zero.
  std::optional<Meeting> of_all_pieces(double time, double travel) {
    const Hull &a = seams_.hull(a_), &b = seams_.hull(b_);
    std::vector<Start> starts;
    for (const auto& [first, second] : near_pieces(a, b, travel + tolerances_.touch)) {
      checkpoint();
      const Distance distance =
          distance_between(a.with_piece(first), b.with_piece(second), travel + tolerances_.touch);
      if (distance.gap <= travel + tolerances_.touch) starts.push_back({first, second, distance});
    }
    if (starts.empty()) return std::nullopt;
    std::ranges::stable_sort(starts, {}, [](const Start& start) { return start.distance.gap; });
    const std::vector<Distance> planes = planes_of(starts);

    std::optional<Meeting> first;
    for (const Start& start : starts) {
      double level = level_from(start.distance.gap, false);
      for (const Distance& plane : planes) {
        const double gap = gap_along(a.with_piece(start.a), b.with_piece(start.b), plane.normal);
        if (gap >= 2 * std::min(plane.gap, 0.0) - tolerances_.touch)
          level = std::min(level, level_from(gap, sinking_.in_contact));
      }
      if (const auto meeting = of_pieces(start.a, start.b, level, first ? first->delay : time))
        first = meeting;
    }
    return first;
  }

 private:
  struct Start {
    int a = 0, b = 0;
    Distance distance;
  };

  // The planes of the pieces that are nearest or touch, each once. `starts` begins with the nearest.
  std::vector<Distance> planes_of(const std::vector<Start>& starts) const {
    std::vector<Distance> planes;
    const auto add = [&](const Distance& plane) {
      const auto known = std::ranges::find_if(
          planes, [&](const Distance& other) { return norm(other.normal - plane.normal) <= 1e-9; });
      if (known == planes.end()) return planes.push_back(plane);
      known->gap = std::min(known->gap, plane.gap);
    };
    for (const Start& start : starts) {
      if (start.distance.gap > std::max(starts.front().distance.gap, 0.0) + tolerances_.touch) break;
      const Hull a = seams_.hull(a_).with_piece(start.a), b = seams_.hull(b_).with_piece(start.b);
      if (!is_inner_normal(a, start.distance.normal) && !is_inner_normal(b, -start.distance.normal))
        add(start.distance);
      if (start.distance.gap >= 0) continue;
      if (const auto face = face_sunk_into(a, b)) add(*face);
      if (const auto face = face_sunk_into(b, a)) add({-face->normal, face->gap});
    }
    return planes;
  }

  Seams& seams_;
  int a_, b_;
  Tolerances tolerances_;
  Sinking sinking_;
};

Manifold contacts_of(const Solid& a, const Solid& b, const Meeting& meeting, double reach) {
  if (shape_pair_of(a, b).collide != nullptr) return collide_shapes(a, b, reach);
  const Parting parting =
      parting_of(hull_of(a, {}).with_piece(meeting.piece_a), hull_of(b, {}).with_piece(meeting.piece_b));
  return touch_pieces({a, meeting.piece_a}, {b, meeting.piece_b}, parting);
}

}  // namespace

std::optional<Meeting> first_meeting(std::span<const Solid> solids, Seams& seams, int a, int b, double time,
                                     const Sinking& sinking) {
  const Hull &hull_a = seams.hull(a), &hull_b = seams.hull(b);
  const auto arm_of = [&](int body) {
    return seams.hull(body).plane ? 0 : solids[body].dimensions.turning_arm;
  };
  const double travel = time * closing_bound(hull_a, arm_of(a), hull_b, arm_of(b), time);
  if (!(travel > 0)) return std::nullopt;
  if (hull_a.geometry->pieces.size() != 1 || hull_b.geometry->pieces.size() != 1)
    return MeetingSearch(solids, seams, a, b, sinking).of_all_pieces(time, travel);
  if (least_gap(hull_a, hull_b) > travel) return std::nullopt;
  MeetingSearch search(solids, seams, a, b, sinking);
  return search.of_pieces(0, 0, search.level_from(distance_between(hull_a, hull_b).gap, sinking.in_contact),
                          time);
}

// Newton's method, which doubles the digits each time. It is only to remove the error of the search in
// double. The points of a deep overlap, or a graze, may ask for more than that, and then the estimate stands.
Real refine_meeting(std::span<const Solid> solids, const Meeting& meeting, const Real& estimate) {
  const Solid &a = solids[meeting.a], &b = solids[meeting.b];
  constexpr int iterations = 2;
  const Tolerances tolerances = tolerances_of(a, b);
  Real time = estimate;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    Solid moved_a = a, moved_b = b;
    advance_pose(moved_a, a.velocity, time);
    advance_pose(moved_b, b.velocity, time);
    const Manifold manifold = contacts_of(moved_a, moved_b, meeting, tolerances.touch);
    if (manifold.points.empty()) break;
    const Contact nearest =
        std::ranges::min(manifold.points, {}, [](const Contact& point) { return point.gap; });
    const Vector relative = velocity_at(moved_b, nearest.on_b) - velocity_at(moved_a, nearest.on_a);
    const Real closing = -dot(nearest.normal, relative);
    const Real excess = nearest.gap - meeting.level;
    const double negligible = 1e-9 * tolerances.size + 100 * tolerances.rounding;
    if (closing <= 0 || abs(excess) * norm(relative) > negligible * closing) break;
    time += excess / closing;
  }
  return time;
}

}  // namespace slipcheck::reference
