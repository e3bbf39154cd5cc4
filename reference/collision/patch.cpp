#include "reference/collision/patch.hpp"

#include <algorithm>
#include <cmath>

#include "reference/collision/tolerances.hpp"

namespace slipcheck::reference {
namespace {

// A face that is seen more nearly edge on than this cosine touches with its edge.
constexpr double edge_on_cosine = 1e-3;

Patch cylinder_patch(const Posed& posed, const Vector& outward) {
  const Vector axis = posed.along(0);
  const Real cosine = dot(axis, outward);
  const int cap = cosine > 0 ? 1 : 0;
  const Vector centre = posed.corner(cap);
  const Vector aside = posed.piece.rim * unit_across(outward, axis);
  Patch patch{.spine = {centre + aside, posed.corner(1 - cap) + aside}};
  if (2 * cosine * cosine < 1) {
    patch.kind = Patch::Kind::line;
    patch.corners.assign(patch.spine.begin(), patch.spine.end());
    return patch;
  }
  patch.kind = Patch::Kind::disc;
  patch.corners = {centre};
  patch.normal = cap == 1 ? axis : -axis;
  patch.radius = posed.piece.rim;
  return patch;
}

// Of a body about `point`, relative to the motion of `other`, for each unit of its mass.
Vector angular_momentum_about(const Vector& point, const Solid& solid, const Solid& other) {
  const Vector carried =
      other.velocity.linear + cross(other.velocity.angular, solid.position - other.position);
  const Vector spin = to_body(solid.axes, solid.velocity.angular - other.velocity.angular);
  return solid.inverse_mass * to_world(solid.axes, each_times(exact(solid.body->inertia), spin)) +
         cross(solid.position - point, solid.velocity.linear - carried);
}

}  // namespace

Vector Patch::under(const Vector& point, const Vector& n) const {
  const Vector& anchor = kind == Kind::polygon ? spine[0] : corners[0];
  return point - dot(point - anchor, normal) / dot(n, normal) * n;
}

// The face is the more opposed of the two beside the flattest edge from the furthest corner. So it holds
// whatever edge the piece lies on.
Patch patch_of(const Posed& posed, const Vector& outward, int face) {
  const Piece& piece = posed.piece;
  if (piece.rim > 0) return cylinder_patch(posed, outward);
  const Vec3 local = posed.local(rounded(outward));
  const Wiring& wiring = *piece.wiring;
  const bool given = face >= 0 && !piece.plane;
  const int top = given ? std::ranges::max(wiring.faces[face], {},
                                           [&](int corner) { return dot(piece.corners[corner], local); })
                        : piece.top_corner(local);
  const Vector peak = posed.corner(top);
  Patch patch{.corners = {peak}, .spine = {peak, peak}};
  if (piece.plane) {
    patch.kind = Patch::Kind::plane;
    patch.normal = outward;
  }
  if (wiring.edges.empty()) return patch;

  if (!given) {
    const auto far_end = [&](int edge) { return wiring.edges[edge].from + wiring.edges[edge].to - top; };
    const int flattest = std::ranges::max(wiring.edges_at[top], {}, [&](int edge) {
      return dot(direction(piece.corners[far_end(edge)] - piece.corners[top]), local);
    });
    patch.spine[1] = posed.corner(far_end(flattest));
    const auto facing = [&](int index) { return index < 0 ? 0 : dot(piece.normals[index], local); };
    face = std::ranges::max(wiring.edges[flattest].faces, {}, facing);
    if (facing(face) < edge_on_cosine) {
      patch.kind = Patch::Kind::line;
      patch.corners.push_back(patch.spine[1]);
      return patch;
    }
  }
  patch.kind = Patch::Kind::polygon;
  patch.normal = given ? outward : posed.normal(face);
  patch.corners.clear();
  for (const int corner : wiring.faces[face])
    patch.corners.push_back(corner == top ? peak : posed.corner(corner));
  return patch;
}

Vector first_on_rim(const Patch& cap, const Solid& cylinder, const Solid& other, const Vector& opposite) {
  const Vector downhill = part_across(-opposite, cap.normal);
  if (cap.radius * norm(downhill) > 4 * tolerances_of(cylinder, other).rounding) return unit_along(downhill);
  // A cylinder that no force moves has no load of its own, and bears that of the other.
  const Solid& loaded = cylinder.dynamic() ? cylinder : other;
  const Vector momentum =
      angular_momentum_about(cap.corners[0], loaded, cylinder.dynamic() ? other : cylinder);
  const Vector push = loaded.velocity.linear - loaded.approach.linear;
  constexpr double negligible = 1e-12;
  const Vector lean = cross(cap.normal, momentum);
  if (norm(lean) > negligible * (norm(momentum) + cap.radius * norm(push))) return unit_along(lean);
  // Two that are pushed alike lean as the one behind would if the other were held.
  const Solid& behind = dot(push, cap.normal) > 0 || !other.dynamic() ? loaded : other;
  const Vector tipping = cross(cap.normal, cross(behind.position - cap.corners[0], push));
  if (norm(tipping) > negligible * cap.radius * norm(push)) return unit_along(tipping);
  // Nothing singles out a direction, so none is better than one of the body's own.
  return unit_across(cylinder.axes[abs(dot(cylinder.axes[0], cap.normal)) < 0.9 ? 0 : 1], cap.normal);
}

std::vector<Vector> rim_points(const Patch& cap, const Vector& first) {
  static const Real half_root = sqrt(Real(0.5));
  const Vector u = cap.radius * unit_across(first, cap.normal), v = cross(cap.normal, u);
  const std::array arms{u, half_root * (u + v), v, half_root * (v - u)};
  std::vector<Vector> points;
  points.reserve(2 * arms.size());
  for (const Vector& arm : arms) points.push_back(cap.corners[0] + arm);
  for (const Vector& arm : arms) points.push_back(cap.corners[0] - arm);
  return points;
}

}  // namespace slipcheck::reference
