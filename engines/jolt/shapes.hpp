#pragma once

// A scene's shapes in Jolt's terms.

#include <Jolt/Jolt.h>  // before every other header of Jolt's

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <fmt/format.h>

#include "engines/adapter/adapter.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck::adapter {

constexpr float plane_half_extent = 1e7F;  // m; it only bounds the plane for the broad phase

inline float single(double value) { return static_cast<float>(value); }
inline JPH::Vec3 to_jolt(const Vec3& v) { return {single(v.x), single(v.y), single(v.z)}; }
inline JPH::Quat to_jolt(const Quat& q) { return {single(q.x), single(q.y), single(q.z), single(q.w)}; }

struct ShapeTolerances {
  double rounding = box_rounding;
  double height_error = 0;  // m
};

inline JPH::ShapeRefC created(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError())
    throw Unsupported(fmt::format("Jolt refuses a shape: {}", result.GetError().c_str()));
  return result.Get().GetPtr();
}

inline JPH::ShapeRefC along_z(const JPH::ShapeSettings& along_y) {
  const JPH::Quat turn = JPH::Quat::sRotation(JPH::Vec3::sAxisX(), JPH::JPH_PI / 2);
  return new JPH::RotatedTranslatedShape(JPH::Vec3::sZero(), turn, created(along_y));
}

// Jolt takes the centroid of a hull or compound for its centre of mass.
inline JPH::ShapeRefC centred_on_origin(const JPH::ShapeRefC& shape) {
  return new JPH::OffsetCenterOfMassShape(shape, -shape->GetCenterOfMass());
}

inline JPH::ShapeRefC jolt_hull(const Body& hull, double rounding) {
  const double size = smallest_half_extent(hull);
  JPH::ConvexHullShapeSettings settings;
  for (const Vec3& point : hull.points) settings.mPoints.push_back(to_jolt(point));
  settings.mMaxConvexRadius = single(rounding * size);
  settings.mHullTolerance = single(face_flatness * size);  // by default it drops corners of up to 1 mm
  JPH::ShapeRefC made = created(settings);
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): Jolt has no RTTI
  for (const JPH::Plane& plane : static_cast<const JPH::ConvexHullShape&>(*made).GetPlanes()) {
    const Vec3 normal = to_vec3(plane.GetNormal());
    const double face = dot(normal, to_vec3(made->GetCenterOfMass())) - plane.GetConstant();
    if (support_of(hull.points, normal) - face > 10 * box_rounding * size)
      throw Unsupported("Jolt leaves out corners of a hull, of which it holds at most 256");
  }
  return made;
}

inline JPH::ShapeRefC jolt_mesh(const Body& mesh) {
  const Surface surface = surface_of(mesh);
  JPH::TriangleList triangles;  // from which Jolt finds the shared edges itself
  for (const auto& [a, b, c] : surface.triangles)
    triangles.emplace_back(to_jolt(surface.points[a]), to_jolt(surface.points[b]),
                           to_jolt(surface.points[c]));
  const JPH::MeshShapeSettings settings(triangles);
  if (settings.mIndexedTriangles.size() < triangles.size())
    throw Unsupported("Jolt drops triangles of a mesh that are tiny or repeated");
  return created(settings);
}

// Jolt's grid is square, with y up. Its x follows our rows and its z our columns, which keeps the diagonals.
inline JPH::ShapeRefC jolt_heightfield(const Body& field, double allowed_error) {
  const auto rows = static_cast<JPH::uint>(field.heights.size());
  const auto columns = static_cast<JPH::uint>(field.heights[0].size());
  const auto [dx, dy] = field.cell;
  JPH::HeightFieldShapeSettings settings;
  const JPH::uint side = settings.mSampleCount = std::max({rows, columns, 2 * settings.mBlockSize});
  settings.mScale = to_jolt(Vec3{dy, 1, dx});
  settings.mOffset = to_jolt(Vec3{dy * (rows - 1), 0, dx * (columns - 1)} / -2);
  settings.mHeightSamples.resize(std::size_t{side} * side, JPH::HeightFieldShapeConstants::cNoCollisionValue);
  for (JPH::uint i = 0; i < rows * columns; ++i)
    settings.mHeightSamples[i % columns * side + i / columns] =
        single(field.heights[i / columns][i % columns]);
  const JPH::ShapeRefC made = created(settings);
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): Jolt has no RTTI
  const auto& held = static_cast<const JPH::HeightFieldShape&>(*made);
  double error = 0;
  for (JPH::uint i = 0; i < rows * columns; ++i) {
    const double height = held.GetPosition(i / columns, i % columns).GetY();
    error = std::max(error, std::abs(height - field.heights[i / columns][i % columns]));
  }
  if (error > allowed_error)
    throw Unsupported("Jolt stores heights in 8 bits, which moves one by more than the option height_error");
  return new JPH::RotatedTranslatedShape(JPH::Vec3::sZero(), to_jolt(y_to_z_cyclic), made);
}

// Of anything but a compound. A hull's centre of mass is still Jolt's own.
inline JPH::ShapeRefC jolt_piece(const Body& body, const ShapeTolerances& tolerances) {
  const auto radius = [&] { return single(tolerances.rounding * smallest_half_extent(body)); };
  switch (body.shape) {
    case Shape::box:
      return created(JPH::BoxShapeSettings(to_jolt(body.half_extents), radius()));
    case Shape::capsule:
      return along_z(JPH::CapsuleShapeSettings(single(body.half_length), single(body.radius)));
    case Shape::cylinder:
      return along_z(JPH::CylinderShapeSettings(single(body.half_length), single(body.radius), radius()));
    case Shape::hull:
      return jolt_hull(body, tolerances.rounding);
    case Shape::mesh:
      return jolt_mesh(body);
    case Shape::heightfield:
      return jolt_heightfield(body, tolerances.height_error);
    case Shape::plane:
      return created(JPH::PlaneShapeSettings(JPH::Plane(JPH::Vec3::sAxisZ(), 0), nullptr, plane_half_extent));
    case Shape::sphere:
      return created(JPH::SphereShapeSettings(single(body.radius)));
    case Shape::compound:
      break;
  }
  decline(body.shape);
}

inline JPH::ShapeRefC jolt_shape(const Body& body, const ShapeTolerances& tolerances) {
  if (body.shape == Shape::hull) return centred_on_origin(jolt_piece(body, tolerances));
  if (body.shape != Shape::compound) return jolt_piece(body, tolerances);
  JPH::StaticCompoundShapeSettings settings;
  for (const Body& part : pieces_of(body))
    settings.AddShape(to_jolt(part.start.position), to_jolt(part.start.orientation),
                      jolt_piece(part, tolerances));
  return centred_on_origin(created(settings));
}

}  // namespace slipcheck::adapter
