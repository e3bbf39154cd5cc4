#include "reference/tests/fcl_peer.hpp"

#include <fcl/narrowphase/distance.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "scene/shapes/compound.hpp"
#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck::reference {
namespace {

std::vector<fcl::Vector3d> fcl_points(const std::vector<Vec3>& points) {
  std::vector<fcl::Vector3d> result;
  result.reserve(points.size());
  for (const Vec3& point : points) result.emplace_back(point.x, point.y, point.z);
  return result;
}

std::shared_ptr<fcl::CollisionGeometryd> fcl_hull(const Body& body) {
  const auto hull = convex_hull(body.points);
  const auto faces = std::make_shared<std::vector<int>>();
  for (const std::vector<int>& face : hull->faces) {
    faces->push_back(static_cast<int>(face.size()));
    faces->insert(faces->end(), face.begin(), face.end());
  }
  return std::make_shared<fcl::Convexd>(
      std::make_shared<const std::vector<fcl::Vector3d>>(fcl_points(hull->corners)),
      static_cast<int>(hull->faces.size()), faces);
}

std::shared_ptr<fcl::CollisionGeometryd> fcl_surface(const Body& body) {
  const Surface surface = surface_of(body);
  std::vector<fcl::Triangle> triangles;
  triangles.reserve(surface.triangles.size());
  for (const auto& [a, b, c] : surface.triangles) triangles.emplace_back(a, b, c);
  const auto model = std::make_shared<fcl::BVHModel<fcl::OBBRSSd>>();
  model->beginModel();
  model->addSubModel(fcl_points(surface.points), triangles);
  model->endModel();
  return model;
}

std::shared_ptr<fcl::CollisionGeometryd> fcl_shape(const Body& body) {
  const Vec3 sides = 2 * body.half_extents;
  if (body.shape == Shape::box) return std::make_shared<fcl::Boxd>(sides.x, sides.y, sides.z);
  if (body.shape == Shape::capsule) return std::make_shared<fcl::Capsuled>(body.radius, 2 * body.half_length);
  if (body.shape == Shape::cylinder)
    return std::make_shared<fcl::Cylinderd>(body.radius, 2 * body.half_length);
  if (body.shape == Shape::sphere) return std::make_shared<fcl::Sphered>(body.radius);
  return body.shape == Shape::hull ? fcl_hull(body) : fcl_surface(body);
}

fcl::Transform3d fcl_pose(const BodyState& state) {
  const auto [w, x, y, z] = state.orientation;
  return Eigen::Translation3d(state.position.x, state.position.y, state.position.z) *
         fcl::Quaterniond(w, x, y, z);
}

std::vector<fcl::CollisionObjectd> fcl_objects(const Body& body) {
  if (body.shape != Shape::compound) return {{fcl_shape(body), fcl_pose(body.start)}};
  std::vector<fcl::CollisionObjectd> objects;
  for (const Part& part : body.parts) {
    const Body own = body_of(part);
    objects.emplace_back(fcl_shape(own), fcl_pose(body.start) * fcl_pose(own.start));
  }
  return objects;
}

Body magnified(Body body, double factor) {
  body.start.position = factor * body.start.position;
  body.radius *= factor;
  body.half_length *= factor;
  body.half_extents = factor * body.half_extents;
  for (Vec3& point : body.points) point = factor * point;
  for (Part& part : body.parts) part = part_of(magnified(body_of(part), factor));
  for (double& side : body.cell) side *= factor;
  for (std::vector<double>& row : body.heights) {
    for (double& height : row) height *= factor;
  }
  return body;
}

double distance_as_given(const Body& a, const Body& b) {
  fcl::DistanceRequestd request;
  request.distance_tolerance = 1e-12;
  double least = HUGE_VAL;
  for (const fcl::CollisionObjectd& one : fcl_objects(a)) {
    for (const fcl::CollisionObjectd& other : fcl_objects(b)) {
      fcl::DistanceResultd result;
      least = std::min(least, fcl::distance(&one, &other, request, result));
    }
  }
  return least;
}

}  // namespace

// FCL's iteration stops short once its triangle is under about 1e-4 units wide, so it gets large bodies. It
// still does so now and then. That only ever gives too much, so the lesser of two tries counts.
double fcl_distance(const Body& a, const Body& b, double size) {
  const auto at_size = [&](double units) {
    const double factor = units / size;
    return distance_as_given(magnified(a, factor), magnified(b, factor)) / factor;
  };
  return std::min(at_size(3e2), at_size(1e4));
}

}  // namespace slipcheck::reference
