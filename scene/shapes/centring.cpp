#include "scene/shapes/centring.hpp"

#include <algorithm>

#include "scene/shapes/clearance.hpp"
#include "scene/shapes/moments.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

constexpr std::array<Vec3, 3> body_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

void move_origin(Body& body, const Vec3& to) {
  for (Vec3& point : body.points) point -= to;
  for (Part& part : body.parts) part.position -= to;
}

void turn_axes(Body& body, const Quat& turn) {
  for (Vec3& point : body.points) point = rotate(inverse(turn), point);
  for (Part& part : body.parts) {
    part.position = rotate(inverse(turn), part.position);
    part.orientation = normalized(inverse(turn) * part.orientation);
  }
}

// Jacobi's method: each turn, of at most 45°, clears one product ∫ u v dV, with tan 2θ = 2 S_uv / (S_uu −
// S_vv). So the axes stay near the old ones, also where equal moments leave them free and an eigensolver
// would pick any. A product that single precision in a file could explain counts as none.
Quat principal_turn(const std::array<Vec3, 3>& second) {
  constexpr int most_sweeps = 16;  // it converges quadratically
  constexpr double file_rounding = 1e-6;
  Quat turn;
  const auto product = [&](int i, int j) {
    const Vec3 v = rotate(turn, body_axes[j % 3]);
    return dot(rotate(turn, body_axes[i % 3]), {dot(second[0], v), dot(second[1], v), dot(second[2], v)});
  };
  for (int i = 0; i < 3 * most_sweeps; ++i) {
    const double uu = product(i + 1, i + 1);
    const double vv = product(i + 2, i + 2);
    const double uv = product(i + 1, i + 2);
    if (std::abs(uv) <= file_rounding * (uu + vv)) continue;
    turn = normalized(turn * rotation(std::atan(2 * uv / (uu - vv)) / 2 * body_axes[i % 3]));
  }
  return turn;
}

}  // namespace

Quat centre_as_uniform_solid(Body& body) {
  const auto support = model_of(body.shape).support;
  // First to the middle of its bounds, since the moments about a far origin would cancel.
  Vec3 middle;
  for (int i = 0; i < 3; ++i) middle[i] = (support(body, body_axes[i]) - support(body, -body_axes[i])) / 2;
  move_origin(body, middle);
  constexpr double rounding = 1e-14;  // so that a symmetric shape keeps its numbers
  const Vec3 centroid = moments_of(body).centroid();
  if (norm(centroid) > rounding * norm(widths_by_support(body))) move_origin(body, centroid);
  const Quat turn = principal_turn(moments_of(body).second);
  if (turn != Quat{}) turn_axes(body, turn);
  body.inertia = solid_inertia(body);
  return turn;
}

bool spans_origin(const Body& body) {
  if (const auto hull = body.shape == Shape::hull ? convex_hull(body.points) : nullptr) {
    constexpr double rounding = 1e-12;
    return clearance_of(*hull, {}) > rounding * norm(hull->corners[0]);
  }
  const auto support = model_of(body.shape).support;
  return std::ranges::all_of(
      body_axes, [&](const Vec3& axis) { return support(body, axis) > 0 && support(body, -axis) > 0; });
}

}  // namespace slipcheck
