#pragma once

// A scene's shapes in ODE's terms.

#include <ode/ode.h>

#include <array>
#include <list>
#include <map>

#include "engines/adapter/adapter.hpp"
#include "scene/shapes/moments.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck::adapter {

inline dReal real(double value) { return static_cast<dReal>(value); }

inline std::array<dReal, 4> to_ode(const Quat& q) { return {real(q.w), real(q.x), real(q.y), real(q.z)}; }

// ODE takes a vector as three arguments.
template <class Object>
void set(void (*setter)(Object, dReal, dReal, dReal), Object object, const Vec3& v) {
  setter(object, real(v.x), real(v.y), real(v.z));
}

// A geom, and the pose in its piece's frame that it is to be given.
struct Geom {
  dGeomID id;
  Vec3 position{};
  Quat orientation{};
};

// Makes geoms in a space of its own, and keeps what they point to.
class Geoms {
 public:
  explicit Geoms(bool concave_edges) : concave_edges_(concave_edges) {}

  dSpace& space() { return space_; }

  // Of anything but a compound.
  Geom add(const Body& piece) {
    const Vec3 sides = 2 * piece.half_extents;
    switch (piece.shape) {
      case Shape::box:
        return {dCreateBox(space_.id(), real(sides.x), real(sides.y), real(sides.z))};
      case Shape::capsule:
        return {dCreateCapsule(space_.id(), real(piece.radius), real(2 * piece.half_length))};
      case Shape::cylinder:
        return {dCreateCylinder(space_.id(), real(piece.radius), real(2 * piece.half_length))};
      case Shape::hull:
        return hull(piece);
      case Shape::mesh:
        return mesh(piece);
      case Shape::heightfield:
        return heightfield(piece);
      case Shape::plane:
        return {dCreatePlane(space_.id(), 0, 0, 1, 0)};
      case Shape::sphere:
        return {dCreateSphere(space_.id(), real(piece.radius))};
      case Shape::compound:
        break;
    }
    decline(piece.shape);
  }

 private:
  struct Arrays {
    std::vector<dReal> points;
    std::vector<dReal> planes;
    std::vector<unsigned> indices;
  };

  static void append(std::vector<dReal>& numbers, const Vec3& v) {
    numbers.insert(numbers.end(), {real(v.x), real(v.y), real(v.z)});
  }

  // ODE needs a convex geom's origin to lie inside it.
  Geom hull(const Body& body) {
    const auto polyhedron = convex_hull(body.points);
    const Vec3 centre = moments_of(*polyhedron).centroid();
    auto& [points, planes, polygons] = arrays_.emplace_back();
    for (const Vec3& corner : polyhedron->corners) append(points, corner - centre);
    for (const std::vector<int>& face : polyhedron->faces) {
      const Vec3 normal = outward_normal(*polyhedron, face);
      append(planes, normal);
      planes.push_back(real(dot(normal, polyhedron->corners[face[0]] - centre)));
      polygons.push_back(static_cast<unsigned>(face.size()));
      polygons.insert(polygons.end(), face.begin(), face.end());
    }
    return {dCreateConvex(space_.id(), planes.data(), static_cast<unsigned>(polyhedron->faces.size()),
                          points.data(), static_cast<unsigned>(polyhedron->corners.size()), polygons.data()),
            centre};
  }

  Geom mesh(const Body& body) {
    const Surface surface = surface_of(body);
    Arrays& arrays = arrays_.emplace_back();
    std::map<int, unsigned> used;  // ODE may abort on points that no triangle has
    for (const Triangle& triangle : surface.triangles) {
      for (const int corner : triangle) {
        const auto [entry, is_new] = used.try_emplace(corner, static_cast<unsigned>(used.size()));
        if (is_new) append(arrays.points, surface.points[corner]);
        arrays.indices.push_back(entry->second);
      }
    }
    static_assert(sizeof(dTriIndex) == sizeof(unsigned));
    dTriMeshDataID data = dGeomTriMeshDataCreate();
    data_.emplace_back(data, dGeomTriMeshDataDestroy);
    const auto build =
        std::is_same_v<dReal, float> ? dGeomTriMeshDataBuildSingle : dGeomTriMeshDataBuildDouble;
    build(data, arrays.points.data(), 3 * sizeof(dReal), static_cast<int>(used.size()), arrays.indices.data(),
          static_cast<int>(arrays.indices.size()), 3 * sizeof(dTriIndex));
    unsigned extras = 1U << dTRIDATAPREPROCESS_BUILD_FACE_ANGLES;  // without which ODE aborts on a hull
    if (concave_edges_) extras |= 1U << dTRIDATAPREPROCESS_BUILD_CONCAVE_EDGES;
    dGeomTriMeshDataPreprocess2(data, extras, nullptr);
    return {dCreateTriMesh(space_.id(), data, nullptr, nullptr, nullptr)};
  }

  // ODE's grid has y up and the other diagonal. Its z runs against our rows, which gives ours.
  Geom heightfield(const Body& body) {
    std::vector<double> heights;
    for (auto row = body.heights.rbegin(); row != body.heights.rend(); ++row)
      heights.insert(heights.end(), row->begin(), row->end());
    const auto rows = static_cast<int>(body.heights.size());
    const auto columns = static_cast<int>(body.heights[0].size());
    dHeightfieldDataID data = dGeomHeightfieldDataCreate();
    data_.emplace_back(data, dGeomHeightfieldDataDestroy);
    constexpr int copied = 1;
    constexpr dReal scale = 1;
    const dReal thickness =
        real(std::max(body.cell[0], body.cell[1]));  // of the solid under the lowest point
    dGeomHeightfieldDataBuildDouble(data, heights.data(), copied, real(body.cell[0] * (columns - 1)),
                                    real(body.cell[1] * (rows - 1)), columns, rows, scale, 0, thickness, 0);
    return {dCreateHeightfield(space_.id(), data, 1), {}, y_to_z};
  }

  bool concave_edges_;
  std::list<Arrays> arrays_;
  std::vector<std::shared_ptr<void>> data_;
  dSimpleSpace space_;  // destroys its geoms, before what they point to
};

// Which colliders ODE has depends on how it was built, above all on libccd, and it cannot be asked. So this
// tries the two shapes on each other, overlapping a little. Neither is a compound, and `solid` is convex.
inline bool has_collider(Shape solid, Shape other) {
  Body sample{.radius = 1, .half_length = 0.5, .half_extents = {1, 1, 1}};
  sample.points = {{-2, -2, 0}, {2, -2, 0}, {0, 2, 0}, {0, 0, 1}, {0, 0, -1}};
  sample.triangles = {{0, 1, 2}, {0, 4, 1}};
  sample.heights = {{0, 0}, {0, 0}};
  sample.cell = {8, 8};
  Geoms geoms(false);
  const auto place = [&](Shape shape, double height) {
    sample.shape = shape;
    const Geom geom = geoms.add(sample);
    if (shape == Shape::plane) return geom.id;
    set(dGeomSetPosition, geom.id, geom.position + height * Vec3{0.1, 0.2, 1});
    dGeomSetQuaternion(geom.id, to_ode(geom.orientation).data());
    std::array<dReal, 6> bounds{};
    dGeomGetAABB(geom.id, bounds.data());  // some colliders count on a space to have computed them
    return geom.id;
  };
  dContactGeom contact{};
  return dCollide(place(solid, 0.4), place(other, 0), 1, &contact, sizeof contact) > 0;
}

}  // namespace slipcheck::adapter
