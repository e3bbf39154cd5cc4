// Bullet as a slipcheck engine. Its spinning friction acts only together with rolling friction, so that
// feature is not declared.

#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>

#include "engines/adapter/adapter.hpp"

namespace slipcheck::adapter {
namespace {

constexpr double most_friction = 10;  // Bullet clamps the combined coefficient to this

btScalar scalar(double value) { return static_cast<btScalar>(value); }
btVector3 to_bullet(const Vec3& v) { return {scalar(v.x), scalar(v.y), scalar(v.z)}; }

// Where a body that keeps its velocities is at `time`.
btTransform pose_at(const BodyState& start, double time) {
  const Quat q = rotation(time * start.angular_velocity) * start.orientation;
  return btTransform({scalar(q.x), scalar(q.y), scalar(q.z), scalar(q.w)},
                     to_bullet(start.position + time * start.velocity));
}

std::unique_ptr<btCollisionShape> make_shape(const Body& body) {
  switch (body.shape) {
    case Shape::box: {
      auto box = std::make_unique<btBoxShape>(to_bullet(body.half_extents));
      box->setMargin(scalar(box_rounding * smallest_half_extent(body)));
      return box;
    }
    case Shape::capsule:
      return std::make_unique<btCapsuleShapeZ>(scalar(body.radius), scalar(2 * body.half_length));
    case Shape::plane:
      return std::make_unique<btStaticPlaneShape>(btVector3(0, 0, 1), 0);
    case Shape::sphere:
      break;
  }
  return std::make_unique<btSphereShape>(scalar(body.radius));
}

std::unique_ptr<btRigidBody> make_body(const Body& body, btCollisionShape* shape, const World& world) {
  btRigidBody::btRigidBodyConstructionInfo info(scalar(body.mass), nullptr, shape, to_bullet(body.inertia));
  info.m_startWorldTransform = pose_at(body.start, 0);
  info.m_friction = scalar(std::sqrt(world.friction));  // both are combined by their product
  info.m_restitution = scalar(std::sqrt(world.restitution));
  auto made = std::make_unique<btRigidBody>(info);
  made->setLinearVelocity(to_bullet(body.start.velocity));
  made->setAngularVelocity(to_bullet(body.start.angular_velocity));
  if (body.motion != Motion::fixed) made->setActivationState(DISABLE_DEACTIVATION);
  if (body.motion == Motion::kinematic) {
    made->setCollisionFlags(made->getCollisionFlags() | btCollisionObject::CF_KINEMATIC_OBJECT);
  }
  return made;
}

// Bullet would replace a kinematic body's velocities by differences of its poses.
class GivenVelocitiesWorld final : public btDiscreteDynamicsWorld {
 public:
  using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

 private:
  void saveKinematicState(btScalar /*step*/) override {}
};

// The pools overflow to the heap, and the default ones take longer to set up than a small scene to run.
btDefaultCollisionConstructionInfo small_pools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize = 64;
  return info;
}

class BulletSimulator final : public Simulator {
 public:
  BulletSimulator(const Scene& scene, const btContactSolverInfo& settings) : scene_(scene) {
    if (scene.world.friction > most_friction) throw Unsupported("Bullet caps friction at 10");
    world_.getSolverInfo() = settings;
    world_.getSolverInfo().m_restitutionVelocityThreshold = scalar(scene.world.restitution_threshold);
    world_.setGravity(to_bullet(scene.world.gravity));
    for (const Body& body : scene.bodies) {
      shapes_.push_back(make_shape(body));
      bodies_.push_back(make_body(body, shapes_.back().get(), scene.world));
      world_.addRigidBody(bodies_.back().get());
    }
  }

  void push(int body, const Vec3& force, const Vec3& torque) override {
    bodies_[body]->applyCentralForce(to_bullet(force));
    bodies_[body]->applyTorque(to_bullet(torque));
  }

  void step() override {
    world_.stepSimulation(scalar(scene_.world.dt), 0);
    ++steps_;
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
      const Body& body = scene_.bodies[index];
      if (body.motion == Motion::kinematic) {
        bodies_[index]->setWorldTransform(pose_at(body.start, steps_ * scene_.world.dt));
      }
    }
  }

  BodyState state(int body) const override {
    const btRigidBody& b = *bodies_[body];
    const btQuaternion q = b.getOrientation();
    return {to_vec3(b.getCenterOfMassPosition()),
            {q.w(), q.x(), q.y(), q.z()},
            to_vec3(b.getLinearVelocity()),
            to_vec3(b.getAngularVelocity())};
  }

 private:
  const Scene& scene_;
  int steps_ = 0;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;  // must outlive the world
  btDefaultCollisionConfiguration configuration_{small_pools()};
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  GivenVelocitiesWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

void read_mode(Options& options, const std::string& key, int& modes, int mode) {
  bool on = (modes & mode) != 0;
  options.flag(key, on);
  modes = on ? modes | mode : modes & ~mode;
}

Adapter describe(Options& options) {
  btContactSolverInfo settings;
  bool split_impulse = settings.m_splitImpulse != 0;
  options.number("iterations", settings.m_numIterations, 1, 100000);
  options.number("erp", settings.m_erp2, 0, 1);
  options.flag("split_impulse", split_impulse);
  options.number("split_threshold", settings.m_splitImpulsePenetrationThreshold, -1000, 0);
  read_mode(options, "warm_start", settings.m_solverMode, SOLVER_USE_WARMSTARTING);
  read_mode(options, "two_friction_directions", settings.m_solverMode, SOLVER_USE_2_FRICTION_DIRECTIONS);
  settings.m_splitImpulse = split_impulse ? 1 : 0;
  return {{.name = "bullet",
           .version = fmt::format("{}.{:02}", btGetVersion() / 100, btGetVersion() % 100),
           .precision = std::is_same_v<btScalar, float> ? Precision::float32 : Precision::float64,
           .pairs = all_pairs(),
           .features = {"restitution", "loads", "kinematic"}},
          [settings](const Scene& scene) { return std::make_unique<BulletSimulator>(scene, settings); }};
}

}  // namespace
}  // namespace slipcheck::adapter

int main(int argc, char** argv) { return slipcheck::adapter::run(argc, argv, slipcheck::adapter::describe); }
