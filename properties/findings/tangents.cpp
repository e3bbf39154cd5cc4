#include "properties/findings/tangents.hpp"

#include <array>
#include <numbers>

#include "properties/measure/faces.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck::findings {
namespace {

constexpr Vec3 unit_x{1, 0, 0};
constexpr Vec3 unit_y{0, 1, 0};

Vec3 across(const Vec3& normal, const Vec3& axis) { return direction(cross(normal, axis)); }

// Duff et al. 2017, as in the solver's kernel.
Vec3 own_tangent(const Vec3& n) {
  const double sign = n.z < 0 ? -1 : 1;
  const double a = -1 / (sign + n.z);
  return {1 + sign * n.x * n.x * a, sign * n.x * n.y * a, -sign * n.x};
}

Vec3 across_least_aligned_axis(const Vec3& n) {
  const Vec3 size{std::abs(n.x), std::abs(n.y), std::abs(n.z)};
  return across(n, size.x <= size.y && size.x <= size.z ? unit_x : size.y <= size.z ? unit_y : unit_z);
}

Vec3 main_normal(const Scene& scene) {
  for (const Body& body : scene.bodies) {
    if (!is_dynamic(body) && body.shape != Shape::sphere) return rotate(body.start.orientation, unit_z);
  }
  if (scene.bodies.size() < 2) return unit_z;
  const bool is_on_a_ball = scene.bodies[0].shape == Shape::sphere && scene.bodies[1].shape == Shape::sphere;
  const Body& flat = scene.bodies[flat_top(scene.bodies[0]) ? 0 : 1];
  return is_on_a_ball ? direction(scene.bodies[1].start.position - scene.bodies[0].start.position)
                      : rotate(flat.start.orientation, unit_z);
}

}  // namespace

std::span<const TangentRule> tangent_rules() {
  static constexpr std::array<TangentRule, 8> rules{
      own_tangent,
      across_least_aligned_axis,
      [](const Vec3& n) { return across(n, std::abs(n.x) > std::abs(n.y) ? unit_y : unit_x); },
      [](const Vec3& n) { return across(n, std::abs(n.z) > std::numbers::sqrt2 / 2 ? unit_x : unit_z); },
      [](const Vec3& n) { return across(n, std::abs(n.y) < 0.5 ? unit_y : unit_z); },
      [](const Vec3& n) { return across(n, std::abs(n.x) < std::numbers::inv_sqrt3 ? unit_x : unit_z); },
      [](const Vec3& n) { return across(n, std::abs(n.x) < 0.9 ? unit_x : unit_y); },
      [](const Vec3& n) { return across(n, std::abs(n.z) < 0.9 ? unit_z : unit_x); }};
  return rules;
}

Quat turn_to_imitate(const Scene& scene, const Tangents& wanted) {
  const Vec3 normal = main_normal(scene);
  if (normal == Vec3{}) return {};
  const Vec3 from = rotate(rotation(wanted.turn * normal), wanted.rule(normal));
  const Vec3 to = own_tangent(normal);
  const double angle = std::atan2(dot(cross(from, to), normal), dot(from, to));
  return rotation(std::remainder(angle, std::numbers::pi / 2) * normal);
}

}  // namespace slipcheck::findings
