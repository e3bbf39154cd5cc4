// MuJoCo as a slipcheck engine. It has no coefficient of restitution, and its mocap bodies have no
// velocity for a contact to see, so neither `restitution` nor `kinematic` is declared.

#include <fmt/format.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "engines/mujoco/geoms.hpp"

namespace slipcheck::adapter {
namespace {

struct Settings {
  int cone = mjCONE_PYRAMIDAL;
  int solver = mjSOL_NEWTON;
  int integrator = mjINT_EULER;
  int iterations = 100;
  int noslip_iterations = 0;
  double tolerance = 0;  // MuJoCo's early exit at 1e-8 leaves errors far above the rounding of float64
  double impratio = 1;
  double solref_time = 0.02;
  double solref_damping = 1;
  std::optional<double> solreffriction;  // s: friction's own time constant, in an elliptic cone
  double solimp_min = 0.9;               // the impedance at no depth
  double solimp_max = 0.95;              // and from the depth `solimp_width`
  double solimp_width = 0.001;
  double margin = 0;
  int condim = 0;  // 0: the least that the scene's friction needs
  bool warm_start = true;
  bool multiccd = true;   // several points between two convex shapes
  bool nativeccd = true;  // MuJoCo's own GJK and EPA, in place of libccd
};

void set_options(mjOption& option, const World& world, const Settings& settings) {
  option.timestep = world.dt;
  store(option.gravity, world.gravity);
  option.cone = settings.cone;
  option.solver = settings.solver;
  option.integrator = settings.integrator;
  option.iterations = settings.iterations;
  option.noslip_iterations = settings.noslip_iterations;
  option.tolerance = settings.tolerance;
  option.impratio = settings.impratio;
  option.disableflags |= mjDSBL_AUTORESET;  // which would hide a state that has blown up
  if (!settings.warm_start) option.disableflags |= mjDSBL_WARMSTART;
  if (!settings.multiccd) option.disableflags |= mjDSBL_MULTICCD;
  if (!settings.nativeccd) option.disableflags |= mjDSBL_NATIVECCD;
}

// A contact takes the greater friction and the greater condim of its two geoms.
void set_material(mjsGeom& geom, double friction, const World& world, const Settings& settings) {
  // MuJoCo raises any coefficient to 1e-5, so no friction has to mean no rows for it.
  if (friction == 0 && (world.spinning_friction > 0 || world.rolling_friction > 0)) {
    throw Unsupported("MuJoCo has no torsional or rolling friction without sliding friction");
  }
  geom.condim = world.spinning_friction > 0 ? 4 : friction > 0 ? 3 : 1;
  if (world.rolling_friction > 0) geom.condim = 6;
  if (settings.condim > 0) geom.condim = settings.condim;
  store(geom.friction, {friction, world.spinning_friction, world.rolling_friction});
  geom.solref[0] = settings.solref_time;
  geom.solref[1] = settings.solref_damping;
  store(geom.solimp, {settings.solimp_min, settings.solimp_max, settings.solimp_width});
  geom.margin = settings.margin;
}

// Only an explicit pair has `solreffriction`. All else is what MuJoCo would make of the two geoms.
void add_pair(mjSpec& spec, const mjsGeom& a, const mjsGeom& b, double solreffriction) {
  mjsPair* pair = mjs_addPair(&spec, nullptr);
  mjs_setString(pair->geomname1, mjs_getString(mjs_getName(a.element)));
  mjs_setString(pair->geomname2, mjs_getString(mjs_getName(b.element)));
  pair->condim = std::max(a.condim, b.condim);
  const double sliding = std::max(a.friction[0], b.friction[0]);
  std::ranges::copy(std::array{sliding, sliding, a.friction[1], a.friction[2], a.friction[2]},
                    pair->friction);
  std::ranges::copy(a.solref, pair->solref);
  std::ranges::copy(a.solimp, pair->solimp);
  pair->margin = a.margin + b.margin;
  pair->solreffriction[0] = solreffriction;
  pair->solreffriction[1] = a.solref[1];
}

struct OwnedGeom {
  const mjsGeom* geom;
  const Body* owner;
};

void add_pairs(mjSpec& spec, const std::vector<OwnedGeom>& geoms, double solreffriction) {
  for (std::size_t second = 0; second < geoms.size(); ++second) {
    const OwnedGeom& b = geoms[second];
    for (const OwnedGeom& a : std::span(geoms).first(second)) {
      if (a.owner != b.owner && (a.owner->motion == Motion::dynamic || b.owner->motion == Motion::dynamic))
        add_pair(spec, *a.geom, *b.geom, solreffriction);
    }
  }
}

// Appends the body's geoms to `geoms`.
void add_body(mjSpec& spec, const Body& body, const World& world, const Settings& settings,
              std::vector<OwnedGeom>& geoms) {
  mjsBody* made = mjs_addBody(mjs_findBody(&spec, "world"), nullptr);
  store_pose(made->pos, made->quat, body.start);
  for (const Body& piece : pieces_of(body)) {
    mjsGeom* geom = mjs_addGeom(made, nullptr);
    set_shape(spec, *geom, piece, std::to_string(geoms.size()));
    set_material(*geom, body.friction.value_or(world.friction), world, settings);
    geoms.push_back({geom, &body});
  }
  if (body.motion != Motion::dynamic) return;
  mjs_addFreeJoint(made);
  made->explicitinertial = 1;
  made->mass = body.mass;
  store(made->ipos, {});
  store(made->inertia, body.inertia);
}

mjModel* compile(const Scene& scene, const Settings& settings) {
  const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(mj_makeSpec(), mj_deleteSpec);
  spec->compiler.inertiafromgeom = mjINERTIAFROMGEOM_FALSE;
  set_options(spec->option, scene.world, settings);
  decline_bodies_behind_surfaces(scene, "MuJoCo");
  std::vector<OwnedGeom> geoms;
  for (const Body& body : scene.bodies) add_body(*spec, body, scene.world, settings, geoms);
  if (settings.solreffriction) add_pairs(*spec, geoms, *settings.solreffriction);
  mjModel* model = mj_compile(spec.get(), nullptr);
  if (model == nullptr)
    throw Unsupported(fmt::format("MuJoCo refuses the scene: {}", mjs_getError(spec.get())));
  return model;
}

// MuJoCo's body 0 is the world. A free joint's angular velocity is in the body frame.
class MujocoSimulator final : public Simulator {
 public:
  MujocoSimulator(const Scene& scene, const Settings& settings)
      : model_(compile(scene, settings), mj_deleteModel), data_(mj_makeData(model_.get()), mj_deleteData) {
    for (int body = 0; body < std::ssize(scene.bodies); ++body) {
      if (scene.bodies[body].motion != Motion::dynamic) continue;
      const BodyState& start = scene.bodies[body].start;
      store(velocities(body), start.velocity);
      store(velocities(body) + 3, rotate(inverse(start.orientation), start.angular_velocity));
    }
  }

  void push(int body, const Vec3& force, const Vec3& torque) override {
    mjtNum* applied = data_->xfrc_applied + std::ptrdiff_t{6} * (body + 1);
    store(applied, to_vec3(applied) + force);
    store(applied + 3, to_vec3(applied + 3) + torque);
  }

  void step() override {
    mj_step(model_.get(), data_.get());
    std::fill_n(data_->xfrc_applied, 6 * model_->nbody, 0);
    if (data_->warning[mjWARN_CONTACTFULL].number + data_->warning[mjWARN_CNSTRFULL].number > 0) {
      throw Unsupported("the scene has more contacts than MuJoCo's default arena holds");
    }
  }

  BodyState state(int body) const override {
    const mjtNum* pose = data_->qpos + model_->jnt_qposadr[model_->body_jntadr[body + 1]];
    const Quat q{pose[3], pose[4], pose[5], pose[6]};
    return {to_vec3(pose), q, to_vec3(velocities(body)), rotate(q, to_vec3(velocities(body) + 3))};
  }

 private:
  mjtNum* velocities(int body) const { return data_->qvel + model_->body_dofadr[body + 1]; }

  std::unique_ptr<mjModel, void (*)(mjModel*)> model_;
  std::unique_ptr<mjData, void (*)(mjData*)> data_;
};

Settings read_settings(Options& options) {
  Settings settings;
  settings.cone =
      options.choice<int>("cone", {{"pyramidal", mjCONE_PYRAMIDAL}, {"elliptic", mjCONE_ELLIPTIC}});
  settings.solver =
      options.choice<int>("solver", {{"newton", mjSOL_NEWTON}, {"cg", mjSOL_CG}, {"pgs", mjSOL_PGS}});
  settings.integrator = options.choice<int>("integrator", {{"euler", mjINT_EULER},
                                                           {"implicit", mjINT_IMPLICIT},
                                                           {"implicitfast", mjINT_IMPLICITFAST},
                                                           {"rk4", mjINT_RK4}});
  settings.condim = options.choice<int>("condim", {{"auto", 0}, {"1", 1}, {"3", 3}, {"4", 4}, {"6", 6}});
  options.number("iterations", settings.iterations, 1, 100000);
  options.number("noslip_iterations", settings.noslip_iterations, 0, 100000);
  options.number("tolerance", settings.tolerance, 0, 1);
  options.number("impratio", settings.impratio, 1e-6, 1e6);
  options.number("solref_time", settings.solref_time, 1e-6, 1000);
  options.number("solref_damping", settings.solref_damping, 1e-6, 1000);
  options.number("solreffriction", settings.solreffriction, 1e-6, 1000);
  std::optional<double> impedance;
  options.number("solimp", impedance, mjMINIMP, mjMAXIMP);
  if (impedance) settings.solimp_min = settings.solimp_max = *impedance;
  options.number("solimp_min", settings.solimp_min, mjMINIMP, mjMAXIMP);
  options.number("solimp_max", settings.solimp_max, mjMINIMP, mjMAXIMP);
  options.number("solimp_width", settings.solimp_width, 1e-9, 1000);
  options.number("margin", settings.margin, 0, 1000);
  options.flag("warm_start", settings.warm_start);
  options.flag("multiccd", settings.multiccd);
  options.flag("nativeccd", settings.nativeccd);
  return settings;
}

// The default handlers write MUJOCO_LOG.TXT into the user's folder.
void log_to_standard_error() {
  mju_user_warning = [](const char* text) { fmt::print(stderr, "MuJoCo warning: {}\n", text); };
  mju_user_error = [](const char* text) {
    fmt::print(stderr, "MuJoCo error: {}\n", text);
    std::_Exit(EXIT_FAILURE);
  };
}

Adapter describe(Options& options) {
  const Settings settings = read_settings(options);
  return {{.name = "mujoco",
           .version = mj_versionString(),
           .precision = Precision::float64,
           .pairs = pairs_with({Shape::plane, Shape::heightfield}),
           .features = {"loads", "spinning_friction", "materials", "rolling_friction"},
           .friction_combine = CombineRule::max,
           .options = {{"cone", {"elliptic"}},
                       {"noslip_iterations", {"10"}},
                       {"impratio", {"100"}},
                       {"solimp", {"0.9999"}},
                       {"solref_time", {"0.001"}}}},
          [settings](const Scene& scene) { return std::make_unique<MujocoSimulator>(scene, settings); }};
}

}  // namespace
}  // namespace slipcheck::adapter

int main(int argc, char** argv) {
  using namespace slipcheck::adapter;
  return run(argc, argv, describe, log_to_standard_error);
}
