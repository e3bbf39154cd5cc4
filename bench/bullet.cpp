#include "bench/peers.hpp"
#include "engines/bullet/bodies.hpp"

namespace slipcheck::bench {
namespace {

// Room for every contact, and no more: a large pool takes longer to set up than a small scene to run.
btDefaultCollisionConstructionInfo pools_for(const Scene& scene) {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize =
      16 * static_cast<int>(scene.bodies.size());
  return info;
}

class TimedBullet final : public TimedEngine {
 public:
  explicit TimedBullet(const Scene& scene)
      : dt_(adapter::scalar(scene.world.dt)), configuration_(pools_for(scene)) {
    world_.setGravity(adapter::to_bullet(scene.world.gravity));
    world_.setForceUpdateAllAabbs(false);
    for (const Body& body : scene.bodies) {
      bodies_.push_back(adapter::bullet_body(body, shapes_.add(body), scene.world));
      world_.addRigidBody(bodies_.back().get());
    }
  }

  void step() override { world_.stepSimulation(dt_, 0); }

  Frame states() const override {
    Frame frame;
    for (const auto& body : bodies_) frame.push_back(adapter::state_of(*body));
    return frame;
  }

 private:
  btScalar dt_;
  adapter::BulletShapes shapes_{{.rounding = peer_box_rounding}};
  std::vector<std::unique_ptr<btRigidBody>> bodies_;  // must outlive the world
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<TimedEngine> timed_bullet(const Scene& scene) { return std::make_unique<TimedBullet>(scene); }

}  // namespace slipcheck::bench
