#include "reference/collision/piece.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "scene/shapes/compound.hpp"
#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/surface.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::reference {
namespace {

Wiring wired(std::size_t corners, std::vector<std::vector<int>> faces) {
  Wiring wiring{.faces = std::move(faces)};
  wiring.edges_at.resize(corners);
  std::map<std::pair<int, int>, int> known;
  for (int face = 0; face < std::ssize(wiring.faces); ++face) {
    const std::vector<int>& loop = wiring.faces[face];
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const int from = loop[i], to = loop[(i + 1) % loop.size()];
      const auto [entry, is_new] = known.emplace(std::minmax(from, to), wiring.edges.size());
      if (!is_new) {
        wiring.edges[entry->second].faces[1] = face;
        continue;
      }
      wiring.edges.push_back({from, to, {face, -1}});
      for (const int end : {from, to}) wiring.edges_at[end].push_back(entry->second);
    }
  }
  return wiring;
}

const Wiring& point_wiring() {
  static const Wiring wiring{.edges_at = {{}}};
  return wiring;
}

const Wiring& segment_wiring() {
  static const Wiring wiring{.edges = {{0, 1}}, .edges_at = {{0}, {0}}};
  return wiring;
}

const Wiring& triangle_wiring() {
  static const Wiring wiring = wired(3, {{0, 1, 2}, {0, 2, 1}});
  return wiring;
}

// Bit i of a corner's index is set on the positive side of axis i.
const Wiring& box_wiring() {
  static const Wiring wiring =
      wired(8, {{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3}, {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}});
  return wiring;
}

// Fills in all that follows from the wiring, the corners and the two radii.
Piece completed(Piece piece) {
  const std::vector<Vec3>& corners = piece.corners;
  piece.normals.reserve(piece.wiring->faces.size());
  for (const std::vector<int>& loop : piece.wiring->faces) {
    const Vec3& first = corners[loop[0]];
    Vec3 area;
    for (std::size_t i = 2; i < loop.size(); ++i)
      area += cross(corners[loop[i - 1]] - first, corners[loop[i]] - first);
    const Vec3& normal = piece.normals.emplace_back(direction(area));
    for (const int corner : loop)
      piece.warp = std::max(piece.warp, 2 * std::abs(dot(corners[corner] - first, normal)));
  }
  if (piece.rim > 0) piece.normals = {direction(corners[0] - corners[1]), direction(corners[1] - corners[0])};
  for (const Vec3& corner : corners) piece.centre += corner / static_cast<double>(corners.size());
  const auto furthest_from = [&](const Vec3& point) {
    double most = 0;
    for (const Vec3& corner : corners) {
      const Vec3 offset = corner - point;
      const double aside = piece.rim > 0 ? norm(cross(offset, piece.normals[0])) : 0;
      most = std::max(most, std::sqrt(dot(offset, offset) + piece.rim * (piece.rim + 2 * aside)));
    }
    return most;
  };
  piece.bound = furthest_from(piece.centre) + piece.radius;
  piece.arm = furthest_from({});
  return piece;
}

void add_convex(Geometry& geometry, Piece piece, const BodyState& pose) {
  const Quat turn = normalized(pose.orientation);
  for (Vec3& corner : piece.corners) corner = pose.position + rotate(turn, corner);
  geometry.pieces.push_back(completed(std::move(piece)));
}

void add_pieces(Geometry& geometry, const Body& body, const BodyState& pose) {
  const Vec3 end{0, 0, body.half_length};
  switch (body.shape) {
    case Shape::plane:
      geometry.pieces.push_back(
          {.wiring = &point_wiring(), .corners = {Vec3{}}, .normals = {Vec3{0, 0, 1}}, .plane = true});
      return;
    case Shape::sphere:
      return add_convex(geometry, {.wiring = &point_wiring(), .corners = {Vec3{}}, .radius = body.radius},
                        pose);
    case Shape::capsule:
      return add_convex(geometry,
                        {.wiring = &segment_wiring(), .corners = {-end, end}, .radius = body.radius}, pose);
    case Shape::cylinder:
      return add_convex(geometry, {.wiring = &segment_wiring(), .corners = {-end, end}, .rim = body.radius},
                        pose);
    case Shape::box: {
      Piece box{.wiring = &box_wiring(), .corners = std::vector(8, body.half_extents)};
      for (int corner = 0; corner < 8; ++corner) {
        for (int axis = 0; axis < 3; ++axis) box.corners[corner][axis] *= (corner >> axis & 1) != 0 ? 1 : -1;
      }
      return add_convex(geometry, std::move(box), pose);
    }
    case Shape::hull: {
      const auto hull = convex_hull(body.points);
      if (!hull) throw InputError("a hull's points span no volume");
      geometry.wirings.push_back(std::make_unique<const Wiring>(wired(hull->corners.size(), hull->faces)));
      return add_convex(geometry, {.wiring = geometry.wirings.back().get(), .corners = hull->corners}, pose);
    }
    case Shape::compound:
      for (const Part& part : body.parts)
        add_pieces(geometry, body_of(part), {part.position, part.orientation});
      return;
    case Shape::mesh:
    case Shape::heightfield: {
      const Surface surface = surface_of(body);
      geometry.surface = true;
      geometry.pieces.reserve(surface.triangles.size());
      for (const auto& [a, b, c] : surface.triangles) {
        geometry.pieces.push_back(
            completed({.wiring = &triangle_wiring(),
                       .corners = {surface.points[a], surface.points[b], surface.points[c]}}));
      }
      return;
    }
  }
  throw InputError("the reference does not know a body's shape");
}

Extents extents_of(const Piece& piece) {
  Extents extents;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 unit;
    unit[axis] = 1;
    extents.low[axis] = piece.top_point(-unit)[axis] - piece.radius;
    extents.high[axis] = piece.top_point(unit)[axis] + piece.radius;
  }
  return extents;
}

int furthest_along(const std::vector<Vec3>& points, const Vec3& unit) {
  int best = 0;
  double most = dot(points[0], unit);
  for (int i = 1; i < std::ssize(points); ++i) {
    const double height = dot(points[i], unit);
    if (height <= most) continue;
    best = i;
    most = height;
  }
  return best;
}

}  // namespace

int Piece::top_corner(const Vec3& unit) const { return furthest_along(corners, unit); }

Vec3 Piece::top_point(const Vec3& unit) const {
  const Vec3& corner = corners[top_corner(unit)];
  return rim > 0 ? corner + rim * direction(cross(normals[0], cross(unit, normals[0]))) : corner;
}

int Piece::face_towards(const Vec3& unit) const { return furthest_along(normals, unit); }

std::shared_ptr<const Geometry> geometry_of(const Body& body) {
  auto geometry = std::make_shared<Geometry>();
  add_pieces(*geometry, body, {});
  if (geometry->pieces.size() > 1) {
    std::vector<Extents> extents;
    extents.reserve(geometry->pieces.size());
    for (const Piece& piece : geometry->pieces) extents.push_back(extents_of(piece));
    geometry->tree = BoundingTree(extents);
  }
  return geometry;
}

}  // namespace slipcheck::reference
