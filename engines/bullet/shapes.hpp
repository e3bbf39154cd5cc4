#pragma once

// A scene's shapes in Bullet's terms.

#include <BulletCollision/CollisionDispatch/btInternalEdgeUtility.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletDynamicsCommon.h>

#include "engines/adapter/adapter.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck::adapter {

inline btScalar scalar(double value) { return static_cast<btScalar>(value); }
inline btVector3 to_bullet(const Vec3& v) { return {scalar(v.x), scalar(v.y), scalar(v.z)}; }

// Where a body that keeps its velocities is at `time`.
inline btTransform pose_at(const BodyState& start, double time) {
  const Quat q = rotation(time * start.angular_velocity) * start.orientation;
  return btTransform({scalar(q.x), scalar(q.y), scalar(q.z), scalar(q.w)},
                     to_bullet(start.position + time * start.velocity));
}

struct ShapeSettings {
  double rounding = box_rounding;
  bool polyhedral = false;      // boxes and hulls know their faces, so that a contact is clipped from them
  bool internal_edges = false;  // surfaces know the angles at their edges
};

// Makes shapes and owns them, with all that they point to.
class BulletShapes {
 public:
  explicit BulletShapes(const ShapeSettings& settings) : settings_(settings) {}

  btCollisionShape* add(const Body& body) {
    if (body.shape != Shape::compound) return piece(body);
    auto* compound = make<btCompoundShape>();
    for (const Body& part : pieces_of(body)) compound->addChildShape(pose_at(part.start, 0), piece(part));
    return compound;
  }

 private:
  template <class Object, class... Arguments>
  Object* make(Arguments&&... arguments) {
    auto made = std::make_unique<Object>(std::forward<Arguments>(arguments)...);
    return static_cast<Object*>(owned_.emplace_back(std::move(made)).get());
  }

  btCollisionShape* piece(const Body& body) {
    switch (body.shape) {
      case Shape::box:
        return with_faces(rounded(make<btBoxShape>(to_bullet(body.half_extents)), body));
      case Shape::capsule:
        return make<btCapsuleShapeZ>(scalar(body.radius), scalar(2 * body.half_length));
      case Shape::cylinder:
        return rounded(make<btCylinderShapeZ>(to_bullet({body.radius, body.radius, body.half_length})), body);
      case Shape::hull:
        return with_faces(hull(body));
      case Shape::mesh:
        return with_edges(mesh(body));
      case Shape::heightfield:
        return with_edges(heightfield(body));
      case Shape::plane:
        return make<btStaticPlaneShape>(btVector3(0, 0, 1), btScalar{0});
      case Shape::sphere:
        return make<btSphereShape>(scalar(body.radius));
      case Shape::compound:
        break;
    }
    decline(body.shape);
  }

  template <class Convex>
  Convex* rounded(Convex* shape, const Body& body) const {
    shape->setMargin(scalar(settings_.rounding * smallest_half_extent(body)));
    return shape;
  }

  btPolyhedralConvexShape* with_faces(btPolyhedralConvexShape* shape) const {
    if (settings_.polyhedral) shape->initializePolyhedralFeatures();
    return shape;
  }

  template <class Concave>
  Concave* with_edges(Concave* shape) {
    if (settings_.internal_edges) btGenerateInternalEdgeInfo(shape, make<btTriangleInfoMap>());
    return shape;
  }

  // A hull's margin lies outside its points, unlike a box's.
  btConvexHullShape* hull(const Body& body) {
    const double margin =
        std::min(settings_.rounding * smallest_half_extent(body), hull_model.inradius(body) / 2);
    auto* shape = make<btConvexHullShape>();
    shape->setMargin(scalar(margin));
    for (const Vec3& corner : shrunk_corners(body, margin)) shape->addPoint(to_bullet(corner), false);
    shape->recalcLocalAabb();
    return shape;
  }

  btBvhTriangleMeshShape* mesh(const Body& body) {
    const Surface surface = surface_of(body);
    auto* triangles = make<btTriangleMesh>();
    for (const auto& [a, b, c] : surface.triangles)
      triangles->addTriangle(to_bullet(surface.points[a]), to_bullet(surface.points[b]),
                             to_bullet(surface.points[c]));
    return make<btBvhTriangleMeshShape>(triangles, true);
  }

  // Bullet centres the shape between the bounds that it is given, so they lie evenly about zero.
  btHeightfieldTerrainShape* heightfield(const Body& body) {
    auto* heights = make<std::vector<btScalar>>();
    for (const std::vector<double>& row : body.heights)
      std::ranges::transform(row, std::back_inserter(*heights), scalar);
    const auto [least, most] = height_range(body);
    const btScalar bound = scalar(std::max(-least, most));
    constexpr int z_up = 2;
    constexpr bool flip_diagonals = true;
    auto* shape = make<btHeightfieldTerrainShape>(static_cast<int>(body.heights[0].size()),
                                                  static_cast<int>(body.heights.size()), heights->data(),
                                                  -bound, bound, z_up, flip_diagonals);
    shape->setFlipTriangleWinding(true);  // with z up, its triangles would face down
    shape->setLocalScaling(to_bullet({body.cell[0], body.cell[1], 1}));
    return shape;
  }

  ShapeSettings settings_;
  std::vector<std::shared_ptr<void>> owned_;
};

}  // namespace slipcheck::adapter
