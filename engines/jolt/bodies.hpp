#pragma once

// A scene's bodies in Jolt's terms, for the adapter and the benchmark.

#include <Jolt/Jolt.h>  // before every other header of Jolt's

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>
#include <fmt/format.h>

#include "engines/adapter/adapter.hpp"

namespace slipcheck::adapter {

constexpr float no_speed_cap = 1e15F;
constexpr float plane_half_extent = 1e7F;  // m; it only bounds the plane for the broad phase

inline float single(double value) { return static_cast<float>(value); }
inline JPH::Vec3 to_jolt(const Vec3& v) { return {single(v.x), single(v.y), single(v.z)}; }
inline JPH::Quat to_jolt(const Quat& q) { return {single(q.x), single(q.y), single(q.z), single(q.w)}; }

inline JPH::RVec3 to_position(const Vec3& v) {
  return {static_cast<JPH::Real>(v.x), static_cast<JPH::Real>(v.y), static_cast<JPH::Real>(v.z)};
}

inline JPH::ShapeSettings::ShapeResult jolt_shape(const Body& body, double rounding) {
  switch (body.shape) {
    case Shape::box:
      return JPH::BoxShapeSettings(to_jolt(body.half_extents), single(rounding * smallest_half_extent(body)))
          .Create();
    case Shape::capsule: {
      const JPH::Quat y_to_z = JPH::Quat::sRotation(JPH::Vec3::sAxisX(), JPH::JPH_PI / 2);
      const JPH::Ref<JPH::ShapeSettings> along_y =
          new JPH::CapsuleShapeSettings(single(body.half_length), single(body.radius));
      return JPH::RotatedTranslatedShapeSettings(JPH::Vec3::sZero(), y_to_z, along_y.GetPtr()).Create();
    }
    case Shape::cylinder:  // UNMAPPED
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      return JPH::PlaneShapeSettings(JPH::Plane(JPH::Vec3::sAxisZ(), 0), nullptr, plane_half_extent).Create();
    case Shape::sphere:
      return JPH::SphereShapeSettings(single(body.radius)).Create();
  }
  decline(body.shape);
}

inline JPH::EMotionType motion_type(Motion motion) {
  if (motion == Motion::fixed) return JPH::EMotionType::Static;
  return motion == Motion::dynamic ? JPH::EMotionType::Dynamic : JPH::EMotionType::Kinematic;
}

inline JPH::BodyCreationSettings body_settings(const Body& body, const World& world, double rounding) {
  const JPH::ShapeSettings::ShapeResult shape = jolt_shape(body, rounding);
  if (shape.HasError())
    throw Unsupported(fmt::format("Jolt refuses {}: {}", body.name, shape.GetError().c_str()));
  JPH::BodyCreationSettings settings(shape.Get(), to_position(body.start.position),
                                     to_jolt(body.start.orientation), motion_type(body.motion), 0);
  settings.mLinearVelocity = to_jolt(body.start.velocity);
  settings.mAngularVelocity = to_jolt(body.start.angular_velocity);
  settings.mFriction = single(body.friction.value_or(world.friction));  // combined by the geometric mean
  settings.mRestitution = single(body.restitution.value_or(world.restitution));  // combined by the maximum
  settings.mLinearDamping = settings.mAngularDamping = 0;
  settings.mMaxLinearVelocity = settings.mMaxAngularVelocity = no_speed_cap;
  settings.mAllowSleeping = false;
  settings.mApplyGyroscopicForce = true;
  settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
  settings.mMassPropertiesOverride = {body.motion == Motion::dynamic ? single(body.mass) : 1,
                                      JPH::Mat44::sIdentity()};
  return settings;
}

inline BodyState state_of(const JPH::Body& b) {
  const JPH::Quat q = b.GetRotation();
  return {to_vec3(b.GetPosition()),
          {q.GetW(), q.GetX(), q.GetY(), q.GetZ()},
          to_vec3(b.GetLinearVelocity()),
          to_vec3(b.GetAngularVelocity())};
}

// Once in a process, before any other use of Jolt.
inline void start_jolt() {
  // RegisterTypes would abort without a word.
  if (!JPH::VerifyJoltVersionID())
    throw std::runtime_error("this adapter was built with other flags than Jolt was");
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory();
  JPH::RegisterTypes();
}

}  // namespace slipcheck::adapter
