// Box against box. The axis of greatest separation gives the normal, and the two faces that look at
// each other along it give the points. Boxes that are apart corner to corner have no such faces, and
// use their closest points instead.

#include "solver/collision/clip_polygon.hpp"
#include "solver/collision/closest.hpp"
#include "solver/collision/collide.hpp"
#include "solver/collision/face.hpp"

namespace slipcheck::solver {
namespace {

// As shares of the smallest half extent: lengths that count as equal, and how much better than a face
// another normal must be. Resting boxes would otherwise change their normal with every rounding error.
constexpr double tie = 1e-5;
constexpr double face_preference = 1e-3;

// Of edges closer to parallel than this squared sine, the cross product has no reliable direction.
constexpr double parallel_edges = 1e-12;

struct SeparatingAxis {
  Vec3 normal;  // from a to b
  double separation = -HUGE_VAL;
  bool clips_to_b = false;  // whose face is the reference that the other's is clipped to
};

class BoxPair {
 public:
  BoxPair(const Collider& a, const Collider& b)
      : a_(a),
        b_(b),
        offset_(b.position - a.position),
        size_(std::min(a.size, b.size)),
        b_in_a_{to_local(a.axes, b.axes[0]), to_local(a.axes, b.axes[1]), to_local(a.axes, b.axes[2])} {}

  void collide(double margin, ContactSet& contacts) {
    SeparatingAxis axis = best_face();
    if (axis.separation > margin) return;
    const double tolerance = face_preference * size_;
    clip_along(axis);
    // No axis can separate the boxes by more than the gap at any one point.
    if (std::max(polygon_.least_gap(), 0.0) > axis.separation + tolerance) {
      const SeparatingAxis edges = best_edges();
      if (edges.separation > margin) return;
      if (edges.separation > axis.separation + tolerance) clip_along(axis = edges);
      const double gap = polygon_.least_gap();
      if (gap > std::max(axis.separation, 0.0) + tolerance &&
          add_closest(axis, gap - tolerance, margin, contacts)) {
        return;
      }
    }
    polygon_.reduce(margin, tolerance);
    add_polygon(axis, contacts);
  }

  void collide_along(const Vec3& normal_of_a, double margin, ContactSet& contacts) {
    const SeparatingAxis axis{normal_of_a};
    clip_along(axis);
    polygon_.reduce(margin, face_preference * size_);
    add_polygon(axis, contacts);
  }

 private:
  SeparatingAxis best_face() const {
    const Axes spread{absolute(b_in_a_[0]), absolute(b_in_a_[1]), absolute(b_in_a_[2])};
    const auto best = [&](const Collider& box, const Vec3& other_extent, bool is_b) {
      const Vec3 centre = to_local(box.axes, offset_);
      const Vec3 apart = absolute(centre) - box.core - other_extent;
      const int axis = greatest_axis(apart);
      return SeparatingAxis{sign_of(component(centre, axis)) * box.axes[axis], component(apart, axis), is_b};
    };
    const SeparatingAxis of_a = best(a_, to_world(spread, b_.core), false);
    const SeparatingAxis of_b = best(b_, to_local(spread, a_.core), true);
    return of_b.separation > of_a.separation + tie * size_ ? of_b : of_a;
  }

  SeparatingAxis best_edges() const {
    const Vec3 centre = to_local(a_.axes, offset_);
    SeparatingAxis best;
    for (const Vec3& edge : b_in_a_) {
      for (const Vec3& across :
           {Vec3{0, -edge.z, edge.y}, Vec3{edge.z, 0, -edge.x}, Vec3{-edge.y, edge.x, 0}}) {
        const double length_squared = dot(across, across);
        if (length_squared < parallel_edges) continue;
        const double along = dot(across, centre);
        const double extents =
            dot(absolute(across), a_.core) + dot(absolute(to_local(b_in_a_, across)), b_.core);
        const double scale = 1 / std::sqrt(length_squared);
        const double separation = (std::abs(along) - extents) * scale;
        if (separation > best.separation) best = {sign_of(along) * scale * across, separation};
      }
    }
    best.clips_to_b = largest(absolute(to_local(b_in_a_, best.normal))) > largest(absolute(best.normal));
    best.normal = to_world(a_.axes, best.normal);
    return best;
  }

  // Projects the incident face along the normal onto the reference face, and clips it there.
  void clip_along(const SeparatingAxis& axis) {
    const Collider& reference = axis.clips_to_b ? b_ : a_;
    const double sense = axis.clips_to_b ? -1 : 1;
    const Vec3 outward = sense * axis.normal;
    const Vec3 local = to_local(reference.axes, outward);
    const int w = dominant_axis(local);
    const int u = (w + 1) % 3;
    const int v = (w + 2) % 3;
    const double height = sign_of(component(local, w)) * component(reference.core, w);
    const double slant = 1 / component(local, w);
    const Face incident = incident_face(axis.clips_to_b ? a_ : b_, outward);
    face_ = {2 * w + (height < 0 ? 1 : 0) + 6 * incident.id, height * reference.axes[w], reference.axes[u],
             reference.axes[v]};
    polygon_.clear();
    int feature = 0;
    for (const Vec3& corner : incident.corners()) {
      const Vec3 point = corner + sense * offset_;
      const double gap = (dot(point, reference.axes[w]) - height) * slant;
      polygon_.add(
          {{dot(point, face_.u) - gap * component(local, u), dot(point, face_.v) - gap * component(local, v)},
           gap,
           feature++});
    }
    polygon_.clip({component(reference.core, u), component(reference.core, v)}, tie * size_);
  }

  void add_polygon(const SeparatingAxis& axis, ContactSet& contacts) const {
    contacts.normal = axis.normal;
    const int faces = 64 * (2 * face_.id + (axis.clips_to_b ? 1 : 0));
    for (const ClipPolygon::Vertex& vertex : polygon_) {
      const Vec3 on_face = face_.centre + vertex.at[0] * face_.u + vertex.at[1] * face_.v;
      const Vec3 arm = axis.clips_to_b ? on_face : on_face - offset_ + vertex.gap * axis.normal;
      contacts.points[contacts.count++] = {arm, vertex.gap, faces + vertex.feature};
    }
  }

  // A point of b, from b's centre, and how it lies to a.
  struct Approach {
    Vec3 arm;
    Separation separation{{}, HUGE_VAL};
  };

  Approach approach_of_b(const Vec3& arm) const {
    const Separation found = separation_from_box(to_local(a_.axes, arm + offset_), a_.core);
    return {arm, {to_world(a_.axes, found.normal), found.distance}};
  }

  Approach approach_of_a(const Vec3& arm_from_a) const {
    const Separation found = separation_from_box(to_local(b_.axes, arm_from_a - offset_), b_.core);
    const Vec3 normal = -to_world(b_.axes, found.normal);
    return {arm_from_a - offset_ + found.distance * normal, {normal, found.distance}};
  }

  static Vec3 corner_of(const Collider& box, int corner) {
    const auto side = [corner](int bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
    return to_world(box.axes, times(box.core, {side(1), side(2), side(4)}));
  }

  Approach closest_edge_of_b() const {
    Approach best;
    for (int axis = 0; axis < 3; ++axis) {
      for (int corner = 0; corner < 8; ++corner) {
        if ((corner & (1 << axis)) != 0) continue;
        const Vec3 half = b_.core[axis] * b_.axes[axis];
        const Segment edge{corner_of(b_, corner) + half, half};
        const Segment in_a{to_local(a_.axes, edge.centre + offset_), b_.core[axis] * b_in_a_[axis]};
        const Approach found = approach_of_b(edge.at(closest_to_box(in_a, a_.core)));
        if (found.separation.distance < best.separation.distance) best = found;
      }
    }
    return best;
  }

  // Uses the closest points if they are closer than `to_beat`, and says whether they were.
  bool add_closest(const SeparatingAxis& axis, double to_beat, double margin, ContactSet& contacts) const {
    constexpr int corner_count = 16;
    constexpr int first_feature = 1 << 13;
    std::array<Approach, corner_count> corners;
    Approach best = closest_edge_of_b();
    for (int i = 0; i < corner_count; ++i) {
      corners[i] = i < 8 ? approach_of_b(corner_of(b_, i)) : approach_of_a(corner_of(a_, i - 8));
      if (corners[i].separation.distance < best.separation.distance) best = corners[i];
    }
    if (best.separation.distance >= to_beat) return false;
    if (best.separation.distance <= tie * size_) best.separation = {axis.normal, axis.separation};
    contacts.normal = best.separation.normal;
    contacts.add_within(margin, {best.arm, best.separation.distance, first_feature + corner_count});
    // Parallel edges are closest along a whole stretch, which ends at corners.
    constexpr double same_normal = 0.9999;
    for (int i = 0; i < corner_count; ++i) {
      const auto is_known = [&](const ContactPoint& p) {
        return norm(p.arm - corners[i].arm) < face_preference * size_;
      };
      if (dot(corners[i].separation.normal, contacts.normal) > same_normal &&
          std::none_of(contacts.points.begin(), contacts.points.begin() + contacts.count, is_known)) {
        contacts.add_within(margin, {corners[i].arm, corners[i].separation.distance, first_feature + i});
      }
    }
    return true;
  }

  const Collider& a_;
  const Collider& b_;
  Vec3 offset_;
  double size_;
  Axes b_in_a_;
  Face face_;  // the reference face, with unit vectors for its edges
  ClipPolygon polygon_;
};

}  // namespace

void collide_boxes(const Collider& a, const Collider& b, double margin, ContactSet& contacts) {
  BoxPair(a, b).collide(margin, contacts);
}

void collide_box_on_face(const Collider& a, const Vec3& outward, const Collider& b, double margin,
                         ContactSet& contacts) {
  BoxPair(a, b).collide_along(outward, margin, contacts);
}

}  // namespace slipcheck::solver
