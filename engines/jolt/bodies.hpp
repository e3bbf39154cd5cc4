#pragma once

// A scene's bodies in Jolt's terms, for the adapter and the benchmark.

#include <Jolt/Jolt.h>  // before every other header of Jolt's

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/RegisterTypes.h>

#include "engines/jolt/shapes.hpp"

namespace slipcheck::adapter {

constexpr float no_speed_cap = 1e15F;

inline JPH::RVec3 to_position(const Vec3& v) {
  return {static_cast<JPH::Real>(v.x), static_cast<JPH::Real>(v.y), static_cast<JPH::Real>(v.z)};
}

inline JPH::EMotionType motion_type(Motion motion) {
  if (motion == Motion::fixed) return JPH::EMotionType::Static;
  return motion == Motion::dynamic ? JPH::EMotionType::Dynamic : JPH::EMotionType::Kinematic;
}

inline JPH::BodyCreationSettings body_settings(const Body& body, const World& world,
                                               const ShapeTolerances& tolerances) {
  JPH::BodyCreationSettings settings(jolt_shape(body, tolerances), to_position(body.start.position),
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
