#include "reference/collision/overlap.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "reference/collision/patch.hpp"
#include "reference/collision/polygon.hpp"
#include "reference/collision/segment.hpp"
#include "reference/collision/tolerances.hpp"

namespace slipcheck::reference {
namespace {

using PatchKind = Patch::Kind;

// Of a pair's size: a point that is this near a border is on it, so aligned faces sprout no extra corners.
constexpr double border_share = 1e-9;

Segment segment_between(const Vector& from, const Vector& to) {
  const Vector span = to - from;
  const Real length = norm(span);
  return {from + 0.5 * span, is_zero(length) ? Vector{1, 0, 0} : span / length, 0.5 * length};
}

// Collects the points. A's patch is of a kind that is no lower than B's, so it is the window.
class PatchOverlap {
 public:
  // Points within `margin` of each other are one, and those within `border` of a border are on it.
  PatchOverlap(const Posed& a, const Patch& window, const Posed& b, const Patch& seen, const Vector& n,
               double margin, double border)
      : a_(a), b_(b), window_(window), seen_(seen), n_(n), margin_(margin), border_(border) {}

  Manifold take() { return std::move(manifold_); }

  // Whether a point has the gap that the two pieces have along n.
  bool holds_nearest() const {
    const Real enough = dot(seen_.spine[0] - window_.spine[0], n_) - a_.piece.radius - b_.piece.radius +
                        (margin_ + a_.piece.warp + b_.piece.warp);
    return std::ranges::any_of(manifold_.points, [&](const Contact& point) { return point.gap <= enough; });
  }

  void add_corners() {
    switch (window_.kind) {
      case PatchKind::plane:
        manifold_.ambiguous = seen_.kind == PatchKind::disc;
        for (const Vector& point : manifold_.ambiguous ? rim_points(seen_, first_point()) : seen_.corners)
          add_seen(point);
        return;
      case PatchKind::disc:
        return seen_.kind == PatchKind::disc ? add_two_discs() : add_over_disc();
      case PatchKind::polygon:
        return add_over_polygon();
      case PatchKind::line:
      case PatchKind::point:
        return;
    }
  }

  // Where the spines come nearest, unless a corner is there already.
  void add_nearest() {
    const Real gap = dot(seen_.spine[0] - window_.spine[0], n_);
    if (seen_.kind == PatchKind::point) return add(seen_.spine[0], gap);
    manifold_.ambiguous = true;
    const Segment own = segment_between(window_.spine[0] + gap * n_, window_.spine[1] + gap * n_);
    const Segment other = segment_between(seen_.spine[0], seen_.spine[1]);
    const Real nearest = closest_between(other, own)[0];
    if (seen_.kind == PatchKind::line) add_side_by_side(own, other, nearest, gap);
    if (!holds_nearest()) add(other.at(nearest), gap);
  }

 private:
  // `point` is on B's core, and `height` above A's.
  void add(const Vector& point, const Real& height, double surround = -HUGE_VAL) {
    const Vector on_b = point - b_.piece.radius * n_;
    const Real gap = height - a_.piece.radius - b_.piece.radius;
    const Contact contact{on_b - gap * n_, on_b, n_, gap, surround};
    const Vec3 place = rounded(on_b - window_.spine[0]);
    const auto same =
        std::ranges::find_if(places_, [&](const Vec3& known) { return norm(known - place) <= 4 * margin_; });
    if (same == places_.end()) {
      manifold_.points.push_back(contact);
      places_.push_back(place);
      return;
    }
    Contact& known = manifold_.points[same - places_.begin()];
    surround = std::min(known.surround, surround);
    if (gap < known.gap) known = contact;
    known.surround = surround;
  }

  void add_seen(const Vector& point, double surround = -HUGE_VAL) {
    // Just past the border of a steep face, its plane is nearer than anything of the piece.
    const Real lowest =
        dot(seen_.spine[0] - window_.spine[0], n_) - (margin_ + a_.piece.warp + b_.piece.warp);
    add(point, std::max(dot(point - window_.under(point, n_), n_), lowest), surround);
  }

  // Two lines that are almost parallel rest on the ends of what they have in common. It ends where they have
  // drawn a third of their radii apart, and there the curve of their sides adds to the gap.
  void add_side_by_side(const Segment& own, const Segment& other, const Real& nearest, const Real& gap) {
    const Real sine = norm(cross(own.axis, other.axis));
    if (is_zero(own.half_length) || sine >= 0.5) return;
    const Real radii = a_.piece.radius + a_.piece.rim + b_.piece.radius + b_.piece.rim;
    const Real first = closest_on(other, own.at(-own.half_length));
    const Real second = closest_on(other, own.at(own.half_length));
    for (Real t : {first, second}) {
      const Real limit = radii / 3 + margin_;
      if (abs(t - nearest) * sine > limit) t = nearest + (t > nearest ? limit : -limit) / sine;
      const Vector offset = other.at(t) - own.at(closest_on(own, other.at(t)));
      const Vector aside = part_across(offset, n_);
      add(other.at(t), gap + dot(offset, n_) + (is_zero(radii) ? Real() : dot(aside, aside) / (2 * radii)));
    }
  }

  // The unit normal, across n, that leads out of a polygon over one of its edges.
  Vector out_of(const Patch& polygon, std::size_t edge) const {
    const Vector span = polygon.corners[(edge + 1) % polygon.corners.size()] - polygon.corners[edge];
    return unit_along(&polygon == &window_ ? cross(span, n_) : cross(n_, span));
  }

  void add_over_polygon() {
    std::vector<Vector> kept = seen_.corners;
    for (std::size_t edge = 0; edge < window_.corners.size() && !kept.empty(); ++edge) {
      const Vector outward = out_of(window_, edge);
      kept = clip(kept, outward, dot(window_.corners[edge], outward), border_);
    }
    manifold_.ambiguous = !std::ranges::equal(
        kept, seen_.corners, [](const Vector& one, const Vector& other) { return is_zero(one - other); });
    for (const Vector& point : kept) add_seen(point);
  }

  // Between two caps the smaller decides, and of two alike the one that is pushed on to the other.
  Vector first_point() const {
    bool of_b = seen_.kind == PatchKind::disc;
    if (of_b && window_.kind == PatchKind::disc) {
      const Solid& pushed = b_.solid.dynamic() ? b_.solid : a_.solid;
      of_b = seen_.radius == window_.radius ? dot(pushed.velocity.linear - pushed.approach.linear, n_) <= 0
                                            : seen_.radius < window_.radius;
    }
    if (of_b) return first_on_rim(seen_, b_.solid, a_.solid, window_.normal);
    return first_on_rim(window_, a_.solid, b_.solid, seen_.is_flat() ? seen_.normal : -n_);
  }

  // How far outside the disc the point lies, seen along n.
  Real beyond_rim(const Patch& disc, const Vector& point) const {
    return norm(disc.under(point, n_) - disc.corners[0]) - disc.radius;
  }

  void add_over_disc() {
    manifold_.ambiguous = seen_.kind != PatchKind::point;
    const std::vector<Vector>& corners = seen_.corners;
    const std::size_t count = corners.size();
    const bool polygon = seen_.kind == PatchKind::polygon;
    if (polygon) {
      std::vector<Vector> inside = rim_points(window_, first_point());
      for (std::size_t edge = 0; edge < count && !inside.empty(); ++edge) {
        const Vector outward = out_of(seen_, edge);
        std::erase_if(inside,
                      [&](const Vector& point) { return dot(point - corners[edge], outward) > border_; });
      }
      for (const Vector& point : inside) add_seen(seen_.under(point, n_));
    }
    const bool level = polygon && norm(rounded(seen_.normal + n_)) <= same_normal_angle;
    for (std::size_t i = 0; i < count; ++i) {
      const Vector &corner = corners[i], &next = corners[(i + 1) % count];
      if (beyond_rim(window_, corner) <= border_) {
        const Vec3 ahead = rounded(next - corner), back = rounded(corners[(i + count - 1) % count] - corner);
        add_seen(corner, level ? std::atan2(norm(cross(ahead, back)), dot(ahead, back)) : -HUGE_VAL);
      }
      if (polygon || i + 1 < count) add_rim_crossings(corner, next, level ? std::numbers::pi : -HUGE_VAL);
    }
  }

  void add_rim_crossings(const Vector& from, const Vector& to, double surround) {
    const Vector start = window_.under(from, n_) - window_.corners[0];
    const Vector span = window_.under(to, n_) - window_.corners[0] - start;
    const Real square = dot(span, span);
    if (square <= margin_ * margin_) return;
    const Real middle = -dot(start, span) / square;
    const Vector nearest = start + middle * span;
    const Real room = window_.radius * window_.radius - dot(nearest, nearest);
    if (room < -2 * border_ * window_.radius) return;
    const Real half = room > 0 ? sqrt(room / square) : Real();
    for (const Real& t : {middle - half, middle + half}) {
      if (t > 0 && t < 1) add_seen(from + t * (to - from), surround);
    }
  }

  void add_two_discs() {
    manifold_.ambiguous = true;
    // The load leans another way from each centre.
    const bool concentric = norm(part_across(seen_.corners[0] - window_.corners[0], n_)) <= margin_;
    const std::vector<Vector> points = rim_points(
        seen_, concentric ? first_point() : first_on_rim(seen_, b_.solid, a_.solid, window_.normal));
    for (const Vector& point : points) {
      if (beyond_rim(window_, point) <= border_) add_seen(point);
    }
    if (manifold_.points.size() < points.size()) {
      const Vector first = first_on_rim(window_, a_.solid, b_.solid, seen_.normal);
      for (const Vector& point : rim_points(window_, first)) {
        if (beyond_rim(seen_, point) <= border_) add_seen(seen_.under(point, n_));
      }
    }
    const Vector inwards = unit_across(seen_.under(window_.corners[0], n_) - seen_.corners[0], seen_.normal);
    const Vector aside = cross(seen_.normal, inwards);
    for (const Vector& side : {aside, -aside}) add_crossing_of_rims(inwards, side);
  }

  // On the half of B's rim from `inwards` through `side`, by false position in the cosine. Between parallel
  // caps the squared distance from A's centre is linear in that, so one round is enough.
  void add_crossing_of_rims(const Vector& inwards, const Vector& side) {
    constexpr int most_rounds = 60;
    const auto point_at = [&](const Real& cosine) {
      return seen_.corners[0] + seen_.radius * (cosine * inwards + sqrt(1 - cosine * cosine) * side);
    };
    const auto excess_at = [&](const Real& cosine) {
      const Real beyond = beyond_rim(window_, point_at(cosine));
      return beyond * (beyond / (2 * window_.radius) + 1);
    };
    Real last = 1, other = -1, last_excess = excess_at(last), other_excess = excess_at(other);
    if (last_excess > border_ || other_excess < margin_) return;
    if (last_excess > -margin_) return add_seen(point_at(last));  // the rims only graze
    for (int round = 0; round < most_rounds && abs(last_excess) > 1e-45 * window_.radius; ++round) {
      const Real next = last + last_excess / (last_excess - other_excess) * (other - last);
      const Real excess = excess_at(next);
      // The Illinois rule keeps both ends moving.
      if (excess * last_excess < 0) {
        other = last;
        other_excess = last_excess;
      } else {
        other_excess *= 0.5;
      }
      last = next;
      last_excess = excess;
    }
    add_seen(point_at(last));
  }

  const Posed &a_, &b_;
  const Patch &window_, &seen_;
  const Vector& n_;
  double margin_, border_;  // m
  Manifold manifold_;
  std::vector<Vec3> places_;  // of its points
};

// What is asked of an overlap.
enum class Wanted {
  over_face,     // only what lies over the face
  nearest_face,  // the face is the nearest feature, so something lies over it but for rounding
  nearest_edge,  // the nearest point is on an edge, a side, a rim or a corner of both
};

Manifold overlap_of(const Posed& a, const Patch& window, const Posed& b, const Patch& seen, const Vector& n,
                    Wanted wanted) {
  if (seen.kind > window.kind) return flipped(overlap_of(b, seen, a, window, -n, wanted));
  const double size = tolerances_of(a.solid, b.solid).size;
  const bool ball = seen.kind == PatchKind::point && wanted != Wanted::over_face;
  // A face wins a tie within the rounding of the gap, so the nearest point may be outside by the root of
  // that.
  constexpr double widest_share = 1e-4;
  for (double share = border_share;; share *= 100) {
    PatchOverlap overlap(a, window, b, seen, n, border_share * size, share * size);
    if (!ball) overlap.add_corners();
    if (ball || wanted == Wanted::nearest_edge) overlap.add_nearest();
    if (wanted != Wanted::nearest_face || overlap.holds_nearest()) return overlap.take();
    if (share <= widest_share) continue;
    overlap.add_nearest();
    return overlap.take();
  }
}

Manifold on_face(const Posed& a, int face, const Posed& b, Wanted wanted) {
  const Vector n = a.normal(face);
  Manifold manifold = overlap_of(a, patch_of(a, n, face), b, patch_of(b, -n), n, wanted);
  manifold.on_face = true;
  return manifold;
}

}  // namespace

Manifold touch_pieces(const Posed& a, const Posed& b, const Parting& parting) {
  if (parting.features == Features::face) {
    return parting.from_b ? flipped(on_face(b, parting.first, a, Wanted::nearest_face))
                          : on_face(a, parting.first, b, Wanted::nearest_face);
  }
  const Vector n = exact_normal(parting, a, b);
  return overlap_of(a, patch_of(a, n), b, patch_of(b, -n), n, Wanted::nearest_edge);
}

Manifold touch_piece_face(const Posed& a, int face, const Posed& b) {
  return on_face(a, face, b, Wanted::over_face);
}

Contact carried_to_face(const Posed& a, int face, const Posed& b, const Contact& contact) {
  const Vector n = a.normal(face);
  Vector on_b = contact.on_b + b.piece.radius * (contact.normal - n);
  if (b.piece.rim > 0) {
    const Vector axis = b.along(0);
    on_b = on_b - part_across(on_b - b.corner(0), axis) - b.piece.rim * unit_across(n, axis);
  }
  const Real gap = dot(on_b - patch_of(a, n, face).spine[0], n);
  return {on_b - gap * n, on_b, n, gap};
}

}  // namespace slipcheck::reference
