// A capsule is a row of balls. It touches with the ball that is closest to the other shape and, where
// it lies along that shape, with the balls at the two ends of the stretch that they share.

#include "solver/collision/closest.hpp"
#include "solver/collision/collide.hpp"

namespace slipcheck::solver {
namespace {

// A manifold has one normal, so a ball joins only if its own is within 18 degrees of that.
constexpr double shared_normal_cosine = 0.95;
// Lines within 6 degrees of parallel lie along each other.
constexpr double parallel_cosine = 0.995;
// Lengths closer than this share of the radius count as equal.
constexpr double radius_tie = 1e-6;

bool shares_normal(const Separation& one, const Separation& other) {
  return dot(one.normal, other.normal) >= shared_normal_cosine;
}

// The capsule `b` in the frame of `a`.
class CapsulePair {
 public:
  CapsulePair(const Collider& a, const Collider& b, double margin, ContactSet& contacts)
      : a_(a),
        b_(b),
        margin_(margin),
        contacts_(contacts),
        segment_{to_local(a.axes, b.position - a.position), b.core.z * to_local(a.axes, b.axes[2])} {}

  const Segment& segment() const { return segment_; }
  bool lies_along(int axis, double cosine) const {
    return std::abs(segment_.half[axis]) > cosine * b_.core.z;
  }

  // The part of the segment that is level with the core of `a` along one axis, or above one face.
  Interval beside(int axis, Interval interval = {}) const {
    interval.clip(segment_.centre[axis], segment_.half[axis], a_.core[axis]);
    return interval;
  }
  Interval above(int face) const { return beside((face + 1) % 3, beside((face + 2) % 3)); }

  // The part that is level with an edge of `a`. Where it turns away from the edge, an end is pulled in until
  // it can share the normal.
  template <class SeparationAt>
  Interval along_edge(int axis, double closest_t, const Separation& closest,
                      const SeparationAt& separation_at) const {
    Vec3 edge;
    edge[axis] = 1;
    const double rate = dot(segment_.half, direction(cross(edge, closest.normal)));
    Interval level = beside(axis);
    Interval near = level;
    near.clip(-closest_t * rate, rate, most_sideways * closest.distance);
    if (near.empty()) return level;
    if (!shares_normal(separation_at(level.low), closest)) level.low = near.low;
    if (!shares_normal(separation_at(level.high), closest)) level.high = near.high;
    return level;
  }

  // `separation_at(t)` tells how the segment's point t lies to the core of `a`.
  template <class SeparationAt>
  void add_balls(double closest_t, const Separation& closest, const Interval& shared,
                 const SeparationAt& separation_at) {
    contacts_.normal = to_world(a_.axes, closest.normal);
    bool has_closest = false;
    if ((shared.high - shared.low) * b_.core.z > radius_tie * b_.radius) {
      int feature = 0;
      for (const double t : {shared.low, shared.high}) {
        const Separation end = separation_at(t);
        ++feature;
        if (!shares_normal(end, closest)) continue;
        add_ball(t, end.distance, feature);
        has_closest = has_closest || end.distance <= closest.distance + radius_tie * b_.radius;
      }
    }
    if (!has_closest) add_ball(closest_t, closest.distance, 0);
  }

 private:
  void add_ball(double t, double distance, int feature) {
    contacts_.add_within(margin_, {t * b_.core.z * b_.axes[2] - b_.radius * contacts_.normal,
                                   distance - a_.radius - b_.radius, feature});
  }

  const Collider& a_;
  const Collider& b_;
  double margin_;
  ContactSet& contacts_;
  Segment segment_;
};

// For a segment that enters a box: the shortest way out, through a face or past an edge.
struct Penetration {
  Separation separation{{}, -HUGE_VAL};
  int axis = 0;
  bool past_edge = false;
};

Penetration least_penetration(const Segment& segment, const Vec3& box, double tolerance) {
  Penetration best;
  for (const bool past_edge : {false, true}) {
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 unit;
      unit[axis] = 1;
      Vec3 normal = past_edge ? direction(cross(unit, segment.half)) : unit;
      if (normal == Vec3{}) continue;
      normal = sign_of(dot(normal, segment.centre)) * normal;
      const double distance =
          dot(normal, segment.centre) - std::abs(dot(normal, segment.half)) - dot(absolute(normal), box);
      if (distance > best.separation.distance + tolerance) best = {{normal, distance}, axis, past_edge};
    }
  }
  return best;
}

void push_out_of_box(CapsulePair& capsule, const Vec3& box, double tolerance) {
  const Segment& segment = capsule.segment();
  const Penetration depth = least_penetration(segment, box, tolerance);
  const Vec3& normal = depth.separation.normal;
  const auto height_at = [&](double t) {
    return Separation{normal, dot(normal, segment.at(t)) - dot(absolute(normal), box)};
  };
  if (depth.past_edge) {
    Segment edge{times(box, {sign_of(normal.x), sign_of(normal.y), sign_of(normal.z)}), {}};
    edge.centre[depth.axis] = 0;
    edge.half[depth.axis] = box[depth.axis];
    capsule.add_balls(closest_to_segment(segment, edge), depth.separation, {0, 0}, height_at);
    return;
  }
  const Interval shared = capsule.above(depth.axis);
  const double lower_end = dot(normal, segment.half) > 0 ? shared.low : shared.high;
  const double deepest = shared.empty() ? closest_to_box(segment, box) : lower_end;
  capsule.add_balls(deepest, height_at(deepest), shared, height_at);
}

}  // namespace

void collide_box_capsule(const Collider& box, const Collider& capsule, double margin, ContactSet& contacts) {
  CapsulePair found(box, capsule, margin, contacts);
  const auto separation_at = [&](double t) { return separation_from_box(found.segment().at(t), box.core); };
  const double t = closest_to_box(found.segment(), box.core);
  const Separation closest = separation_at(t);
  if (closest.distance - capsule.radius > margin) return;
  if (closest.distance <= radius_tie * capsule.radius) {
    push_out_of_box(found, box.core, radius_tie * capsule.radius);
    return;
  }
  const int face = dominant_axis(closest.normal);
  const int along = dominant_axis(found.segment().half);
  // Just past a face's rim the normal is still nearly the face's, but no part of the capsule is above it.
  const bool on_edge = std::abs(closest.normal[face]) < parallel_cosine
                           ? found.lies_along(along, shallow_cosine)
                           : along != face && found.lies_along(along, parallel_cosine);
  found.add_balls(t, closest,
                  on_edge ? found.along_edge(along, t, closest, separation_at) : found.above(face),
                  separation_at);
}

// A ball counts as a capsule of no length.
void collide_round_on_face(const Collider& box, const Vec3& outward, const Collider& b, double margin,
                           ContactSet& contacts) {
  CapsulePair found(box, b, margin, contacts);
  const Vec3 normal = to_local(box.axes, outward);
  const Interval over = found.above(dominant_axis(normal));
  if (over.empty()) return;
  const auto height_at = [&](double t) {
    return Separation{normal, dot(normal, found.segment().at(t)) - dot(absolute(normal), box.core)};
  };
  const double lowest = dot(normal, found.segment().half) > 0 ? over.low : over.high;
  found.add_balls(lowest, height_at(lowest), over, height_at);
}

void collide_capsules(const Collider& a, const Collider& b, double margin, ContactSet& contacts) {
  CapsulePair found(a, b, margin, contacts);
  const Segment& segment = found.segment();
  // Where the axes meet, only a direction across both of them parts the capsules.
  const Vec3 across = separation_along(cross({0, 0, 1}, segment.half), {1, 0, 0}).normal;
  const auto separation_at = [&](double t) {
    const Vec3 point = segment.at(t);
    const Separation apart = separation_along(point - clamp_to_box(point, a.core), across);
    return apart.distance > radius_tie * b.radius ? apart : Separation{across, 0};
  };
  const double t = closest_to_segment(segment, {{}, a.core});
  const Separation closest = separation_at(t);
  const bool is_shallow = found.lies_along(2, shallow_cosine);
  found.add_balls(t, closest, is_shallow ? found.along_edge(2, t, closest, separation_at) : Interval{0, 0},
                  separation_at);
}

}  // namespace slipcheck::solver
