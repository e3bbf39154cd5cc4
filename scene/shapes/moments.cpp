#include "scene/shapes/moments.hpp"

#include "scene/shapes/compound.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

// Adds `weight` a bᵀ.
void add_outer_product(std::array<Vec3, 3>& rows, double weight, const Vec3& a, const Vec3& b) {
  for (int row = 0; row < 3; ++row) rows[row] += weight * a[row] * b;
}

// A shape that is symmetric about its own axes has ∫ x² dV = V (I_y + I_z − I_x) / 2 m, and so on.
VolumeMoments symmetric_moments(Body body) {
  body.mass = 1;
  const Vec3 inertia = solid_inertia(body);
  VolumeMoments moments{.volume = model_of(body.shape).volume(body)};
  for (int axis = 0; axis < 3; ++axis)
    moments.second[axis][axis] = moments.volume * ((inertia.x + inertia.y + inertia.z) / 2 - inertia[axis]);
  return moments;
}

VolumeMoments convex_moments(const Body& body) {
  if (body.shape != Shape::hull) return symmetric_moments(body);
  const auto hull = convex_hull(body.points);
  return hull ? moments_of(*hull) : VolumeMoments{};
}

// With x = p + R y, ∫ x xᵀ = V p pᵀ + p (R f)ᵀ + (R f) pᵀ + R S Rᵀ for the part's own moments f and S.
void add_part(VolumeMoments& sum, const Part& part) {
  const VolumeMoments own = convex_moments(body_of(part));
  const Vec3 turned = rotate(part.orientation, own.first);
  const Vec3 first = own.volume * part.position + turned;
  sum.volume += own.volume;
  sum.first += first;
  add_outer_product(sum.second, 1, part.position, first);
  add_outer_product(sum.second, 1, turned, part.position);
  for (int row = 0; row < 3; ++row) {
    Vec3 axis;
    axis[row] = 1;
    add_outer_product(sum.second, 1, rotate(part.orientation, axis),
                      rotate(part.orientation, own.second[row]));
  }
}

}  // namespace

Vec3 VolumeMoments::inertia(double mass) const {
  const Vec3 squares{second[0].x, second[1].y, second[2].z};
  return mass / volume * Vec3{squares.y + squares.z, squares.x + squares.z, squares.x + squares.y};
}

// A sum over the tetrahedra from the origin to each triangle a b c. One has V = a · b × c / 6,
// ∫ x = V s / 4 and ∫ x xᵀ = V (a aᵀ + b bᵀ + c cᵀ + s sᵀ) / 20, where s = a + b + c.
VolumeMoments moments_of(const Polyhedron& polyhedron) {
  VolumeMoments moments;
  for (const auto& [i, j, k] : triangles_of(polyhedron)) {
    const Vec3& a = polyhedron.corners[i];
    const Vec3& b = polyhedron.corners[j];
    const Vec3& c = polyhedron.corners[k];
    const double volume = dot(a, cross(b, c)) / 6;
    moments.volume += volume;
    moments.first += volume / 4 * (a + b + c);
    for (const Vec3& v : {a, b, c, a + b + c}) add_outer_product(moments.second, volume / 20, v, v);
  }
  return moments;
}

VolumeMoments moments_of(const Body& body) {
  if (body.shape != Shape::compound) return convex_moments(body);
  VolumeMoments sum;
  for (const Part& part : body.parts) add_part(sum, part);
  return sum;
}

}  // namespace slipcheck
