#include "solver/pieces/facet.hpp"

#include <numbers>

#include "solver/collision/closest.hpp"

namespace slipcheck::solver {
namespace {

// The cosines of the steepest face and of the steepest edge that count, against the plane of contact. Over a
// steeper one, a height is mostly rounding.
constexpr double steepest_face = 0.3;
constexpr double steepest_edge = 0.5;

constexpr double half_root = std::numbers::sqrt2 / 2;

// Of the faces that hold the outermost corner, and the outermost edge if there is one, that which looks most
// nearly along `outward`. Corners within `level` of the outermost are level with it.
std::optional<int> outermost_face(const Piece& piece, const Vec3& outward, double top, double level) {
  std::optional<int> best;
  std::pair<int, double> best_rank{1, -HUGE_VAL};
  for (int i = 0; i < std::ssize(piece.polytope->faces); ++i) {
    const auto is_outermost = [&](int corner) { return dot(piece.corners[corner], outward) >= top - level; };
    const auto held = static_cast<int>(std::ranges::count_if(piece.polytope->faces[i], is_outermost));
    const std::pair rank(std::min(held, 2), dot(piece.directions[i], outward));
    if (rank < best_rank) continue;
    best = i;
    best_rank = rank;
  }
  return best_rank.second >= steepest_face ? best : std::nullopt;
}

// The corner, and its neighbour along the flattest edge unless that is steep too.
Few<int> outermost_edge(const Piece& piece, int corner, const Vec3& outward) {
  Few<int> ends{corner};
  double flattest = steepest_edge;
  for (const int next : piece.polytope->neighbours[corner]) {
    const double flatness = norm(cross(direction(piece.corners[next] - piece.corners[corner]), outward));
    if (flatness <= flattest) continue;
    flattest = flatness;
    ends = {corner, next};
  }
  return ends;
}

void fill_from_polytope(Facet& facet, const Piece& piece, const Vec3& position, const Outlook& outlook) {
  const int outermost = furthest_corner(piece, facet.outward);
  const double top = dot(piece.corners[outermost], facet.outward);
  Few<int> corners;
  if (const std::optional<int> face =
          outermost_face(piece, facet.outward, top, face_flatness * outlook.tolerance.size)) {
    corners.assign(piece.polytope->faces[*face].begin(), piece.polytope->faces[*face].end());
    facet.kind = Facet::Kind::polygon;
    facet.normal = piece.directions[*face];
    facet.centre = position + piece.corners[outermost];
  } else {
    corners = outermost_edge(piece, outermost, facet.outward);
    facet.kind = corners.size() == 2 ? Facet::Kind::line : Facet::Kind::point;
    facet.radius = piece.radius;
  }
  const auto on_surface = [&](int corner) {
    return position + piece.corners[corner] + piece.radius * facet.outward;
  };
  for (const int corner : corners) facet.corners.push_back(on_surface(corner));
  const double lowest = top - outlook.tolerance.slop - outlook.swing;
  for (int corner = 0; corner < std::ssize(piece.corners); ++corner) {
    if (dot(piece.corners[corner], facet.outward) >= lowest && std::ranges::count(corners, corner) == 0)
      facet.others.push_back(on_surface(corner));
  }
}

// A cap is flat if all of its rim touches when any does. Then no point is the deepest.
bool lies_flat(double rise, double gap, const Tolerance& tolerance) {
  return rise <= tolerance.touch || (rise <= tolerance.slop && gap + rise <= tolerance.touch);
}

void add_rim_points(Facet& disc, const Vec3& first) {
  const Vec3 second = cross(disc.normal, first);
  for (const Vec3& spoke : {first, second, -first, -second}) {
    disc.corners.push_back(disc.centre + disc.radius * spoke);
    disc.corners.push_back(disc.centre + half_root * disc.radius * (spoke + cross(disc.normal, spoke)));
  }
}

}  // namespace

Facet facet_of(const Piece& piece, bool is_a, const Vec3& normal, double gap, const Vec3& origin,
               const Outlook& outlook) {
  const Vec3 position = piece.position - origin;
  const Vec3& axis = piece.axes[2];
  Facet facet{.outward = is_a ? normal : -normal};
  if (piece.shape == Shape::plane)
    return {.kind = Facet::Kind::plane, .outward = normal, .centre = position, .normal = axis};
  if (piece.shape != Shape::cylinder) {
    fill_from_polytope(facet, piece, position, outlook);
    return facet;
  }
  facet.radius = piece.core.x;
  const Vec3 deepest = direction_across(facet.outward, axis, piece.axes[0]);
  if (std::abs(dot(facet.outward, axis)) < half_root) {
    facet.kind = Facet::Kind::line;
    for (const double end : {-piece.core.z, piece.core.z})
      facet.corners.push_back(position + facet.radius * deepest + end * axis);
    return facet;
  }
  facet.kind = Facet::Kind::disc;
  facet.normal = sign_of(dot(facet.outward, axis)) * axis;
  facet.centre = position + piece.core.z * facet.normal;
  const bool is_flat = lies_flat(2 * facet.radius * dot(deepest, facet.outward), gap, outlook.tolerance);
  add_rim_points(facet, is_flat ? direction_across(outlook.leaning.at(origin + facet.centre, normal), axis,
                                                   piece.axes[0])
                                : deepest);
  return facet;
}

std::optional<double> Facet::height_of(const Vec3& point, double tolerance) const {
  if (kind == Kind::line || kind == Kind::point) {
    const Segment line{0.5 * (corners.front() + corners.back()), 0.5 * (corners.back() - corners.front())};
    const Vec3 apart =
        point - line.at(closest_to_point({across(line.centre, outward), across(line.half, outward)},
                                         across(point, outward)));
    return norm(across(apart, outward)) <= tolerance ? std::optional(dot(apart, outward)) : std::nullopt;
  }
  const double height = height_over_plane(point);
  const Vec3 foot = point - height * outward;
  if (kind == Kind::disc)
    return norm(foot - centre) <= radius + tolerance ? std::optional(height) : std::nullopt;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 edge = corners[(i + 1) % corners.size()] - corners[i];
    const double inside = dot(cross(edge, foot - corners[i]), normal);
    if (inside < 0 && inside * inside > tolerance * tolerance * dot(edge, edge)) return std::nullopt;
  }
  return height;
}

}  // namespace slipcheck::solver
