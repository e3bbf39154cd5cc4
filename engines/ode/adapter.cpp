// The Open Dynamics Engine as a slipcheck engine.

#include <ode/ode.h>

#include <array>

#include "engines/adapter/adapter.hpp"

namespace slipcheck::adapter {
namespace {

struct Settings {
  bool quick = false;  // dWorldQuickStep's sweeps in place of dWorldStep's direct solver
  int iterations = 20;
  dReal erp = 0.2;
  dReal cfm = std::is_same_v<dReal, float> ? 1e-5 : 1e-10;
  dReal surface_layer = 0;
  dReal max_correcting_velocity = dInfinity;  // m/s, at which an overlap is pushed out
  bool along_slip = false;  // the first friction direction, which ODE otherwise takes from the normal alone
};

dReal real(double value) { return static_cast<dReal>(value); }

// ODE takes a vector as three arguments.
template <class Object>
void set(void (*setter)(Object, dReal, dReal, dReal), Object object, const Vec3& v) {
  setter(object, real(v.x), real(v.y), real(v.z));
}

// ODE has no materials and no combine rule: its user gives each contact its values.
dSurfaceParameters surface_of(const World& world, const Body& a, const Body& b) {
  const double restitution = pair_restitution(world, a, b);
  dSurfaceParameters surface{};
  surface.mode = dContactApprox1;  // without it, mu is a force
  surface.mu = surface.mu2 = real(pair_friction(world, a, b));
  if (restitution > 0) surface.mode |= dContactBounce;
  surface.bounce = real(restitution);
  surface.bounce_vel = real(world.restitution_threshold);
  if (world.spinning_friction > 0) surface.mode |= dContactRolling | dContactAxisDep;
  surface.rhoN = real(world.spinning_friction);
  return surface;
}

Vec3 velocity_at(dBodyID body, const dReal* point) {
  dVector3 velocity{};
  if (body != nullptr) dBodyGetPointVel(body, point[0], point[1], point[2], velocity);
  return to_vec3(velocity);
}

// ODE limits each of its two friction directions by itself, so only along one of them is the limit Coulomb's.
void aim_along_slip(dContact& contact, dBodyID a, dBodyID b) {
  const Vec3 normal = to_vec3(contact.geom.normal);
  const Vec3 velocity = velocity_at(a, contact.geom.pos) - velocity_at(b, contact.geom.pos);
  const Vec3 slip = velocity - dot(velocity, normal) * normal;
  if (norm(slip) <= 1e-4 * norm(velocity)) return;  // rounding would tilt the direction out of the plane
  contact.surface.mode |= dContactFDir1;
  for (int axis = 0; axis < 3; ++axis) contact.fdir1[axis] = real(slip[axis] / norm(slip));
}

// A plane has no pose of its own in ODE and cannot be attached to a body.
void place_plane(dGeomID plane, const BodyState& state) {
  const Vec3 n = rotate(state.orientation, {0, 0, 1});
  dGeomPlaneSetParams(plane, real(n.x), real(n.y), real(n.z), real(dot(n, state.position)));
}

dGeomID make_geom(dSpaceID space, const Body& body) {
  const Vec3 sides = 2 * body.half_extents;
  switch (body.shape) {
    case Shape::box:
      return dCreateBox(space, real(sides.x), real(sides.y), real(sides.z));
    case Shape::capsule:
      return dCreateCapsule(space, real(body.radius), real(2 * body.half_length));
    case Shape::cylinder:  // UNMAPPED
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      return dCreatePlane(space, 0, 0, 1, 0);
    case Shape::sphere:
      return dCreateSphere(space, real(body.radius));
  }
  decline(body.shape);
}

std::array<dReal, 4> to_ode(const Quat& q) { return {real(q.w), real(q.x), real(q.y), real(q.z)}; }

dBodyID make_body(dWorldID world, const Body& body) {
  dBodyID made = dBodyCreate(world);
  set(dBodySetPosition, made, body.start.position);
  dBodySetQuaternion(made, to_ode(body.start.orientation).data());
  set(dBodySetLinearVel, made, body.start.velocity);
  set(dBodySetAngularVel, made, body.start.angular_velocity);
  dBodySetFiniteRotationMode(made, 1);
  if (body.motion == Motion::kinematic) {
    dBodySetKinematic(made);
    return made;
  }
  dMass mass;
  const Vec3& i = body.inertia;
  dMassSetParameters(&mass, real(body.mass), 0, 0, 0, real(i.x), real(i.y), real(i.z), 0, 0, 0);
  dBodySetMass(made, &mass);
  return made;
}

class OdeSimulator final : public Simulator {
 public:
  OdeSimulator(const Scene& scene, const Settings& settings)
      : given_(scene.world), quick_(settings.quick), along_slip_(settings.along_slip) {
    dRandSetSeed(0);  // the sweeps shuffle their rows
    set(dWorldSetGravity, world_.id(), scene.world.gravity);
    world_.setERP(settings.erp);
    world_.setCFM(settings.cfm);
    world_.setContactSurfaceLayer(settings.surface_layer);
    dWorldSetContactMaxCorrectingVel(world_.id(), settings.max_correcting_velocity);
    world_.setQuickStepNumIterations(settings.iterations);
    parts_.reserve(scene.bodies.size());  // geoms point into it
    for (const Body& body : scene.bodies) add(body);
  }

  void push(int body, const Vec3& force, const Vec3& torque) override {
    set(dBodyAddForce, parts_[body].body, force);
    set(dBodyAddTorque, parts_[body].body, torque);
  }

  void step() override {
    for (int index = 0; index < std::ssize(parts_); ++index) {
      if (parts_[index].is_moving_plane) place_plane(parts_[index].geom, state(index));
    }
    space_.collide(this,
                   [](void* self, dGeomID a, dGeomID b) { static_cast<OdeSimulator*>(self)->touch(a, b); });
    if ((quick_ ? dWorldQuickStep : dWorldStep)(world_.id(), real(given_.dt)) == 0) {
      throw std::runtime_error("ODE ran out of memory");
    }
    contacts_.empty();
  }

  BodyState state(int body) const override {
    dBodyID b = parts_[body].body;
    const dReal* q = dBodyGetQuaternion(b);
    return {to_vec3(dBodyGetPosition(b)),
            {q[0], q[1], q[2], q[3]},
            to_vec3(dBodyGetLinearVel(b)),
            to_vec3(dBodyGetAngularVel(b))};
  }

 private:
  struct Part {
    const Body* given;
    dGeomID geom;
    dBodyID body;  // null if static
    bool is_dynamic;
    bool is_moving_plane;
  };

  void add(const Body& body) {
    const bool is_plane = body.shape == Shape::plane;
    const bool is_fixed = body.motion == Motion::fixed;
    Part& part = parts_.emplace_back(Part{&body, make_geom(space_.id(), body),
                                          is_fixed ? nullptr : make_body(world_.id(), body),
                                          body.motion == Motion::dynamic, is_plane && !is_fixed});
    dGeomSetData(part.geom, &part);
    if (is_plane) {
      place_plane(part.geom, body.start);
    } else if (is_fixed) {
      set(dGeomSetPosition, part.geom, body.start.position);
      dGeomSetQuaternion(part.geom, to_ode(body.start.orientation).data());
    } else {
      dGeomSetBody(part.geom, part.body);
    }
  }

  void touch(dGeomID a, dGeomID b) {
    const auto* first = static_cast<const Part*>(dGeomGetData(a));
    const auto* second = static_cast<const Part*>(dGeomGetData(b));
    if (!first->is_dynamic && !second->is_dynamic) return;
    std::array<dContactGeom, 8> points{};  // the most that two boxes give
    const int count = dCollide(a, b, points.size(), points.data(), sizeof(dContactGeom));
    const dSurfaceParameters surface = surface_of(given_, *first->given, *second->given);
    for (int index = 0; index < count; ++index) {
      dContact contact{.surface = surface, .geom = points.at(index)};
      if (along_slip_) aim_along_slip(contact, first->body, second->body);
      dJointAttach(dJointCreateContact(world_.id(), contacts_.id(), &contact), first->body, second->body);
    }
  }

  const World& given_;
  bool quick_;
  bool along_slip_;
  dWorld world_;
  dSimpleSpace space_;
  dJointGroup contacts_;
  std::vector<Part> parts_;
};

Adapter describe(Options& options) {
  Settings settings;
  settings.quick = options.choice("solver", {"direct", "quick"}) == "quick";
  settings.along_slip = options.choice("fdir1", {"auto", "slip"}) == "slip";
  options.number("iterations", settings.iterations, 1, 100000);
  options.number("erp", settings.erp, 0, 1);
  options.number("cfm", settings.cfm, 0, 1);
  options.number("surface_layer", settings.surface_layer, 0, 1);
  options.number("max_correcting_velocity", settings.max_correcting_velocity, 0, 1e6);
  return {{.name = "ode",
           .version = dODE_VERSION,
           .precision = std::is_same_v<dReal, float> ? Precision::float32 : Precision::float64,
           .pairs = all_pairs(),
           .features = {"restitution", "loads", "kinematic", "spinning_friction", "materials"},
           .options = {{"fdir1", {"slip"}}, {"max_correcting_velocity", {"0"}}, {"solver", {"quick"}}}},
          [settings](const Scene& scene) { return std::make_unique<OdeSimulator>(scene, settings); }};
}

}  // namespace
}  // namespace slipcheck::adapter

int main(int argc, char** argv) {
  using namespace slipcheck::adapter;
  return run(argc, argv, describe, dInitODE);
}
