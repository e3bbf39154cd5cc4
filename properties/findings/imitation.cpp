#include "properties/findings/imitation.hpp"

#include "properties/findings/imitation_kernels.hpp"
#include "solver/batch_engine.hpp"

namespace slipcheck::findings {
namespace {

using solver::Moment;

// The stepper's policy that carries out an imitation's edits.
class Editor {
 public:
  explicit Editor(const Imitation& imitation) : imitation_(&imitation) {}

  void at(Moment moment, solver::Batch<double>& batch, solver::SceneState<double>& scene) const {
    if (moment == Moment::begun || moment == Moment::accelerated) edit_bodies(moment, scene);
    if (moment != Moment::detected && moment != Moment::aimed) return;
    const auto& edits =
        moment == Moment::detected ? imitation_->after_detection : imitation_->after_restitution;
    for (solver::Manifold<double>* contact : batch.contacts_of(scene)) {
      const Touch touch{*contact, batch.bodies[contact->a], batch.bodies[contact->b], scene.world().dt};
      if (moment == Moment::detected) edit_values(touch, scene);
      for (const auto& edit : edits) edit(touch);
    }
  }

 private:
  void edit_bodies(Moment moment, solver::SceneState<double>& scene) const {
    for (solver::RigidBody& body : scene.bodies) {
      if (!body.is_dynamic()) continue;
      if (moment == Moment::begun) {
        for (const auto& edit : imitation_->before_step) edit(body);
      } else {
        for (const auto& edit : imitation_->after_forces) edit(body, scene.world().dt);
      }
    }
  }

  // A manifold may be kept from the step before, so its values are made afresh from the scene's.
  void edit_values(const Touch& touch, const solver::SceneState<double>& scene) const {
    if (imitation_->friction_edits.empty() && imitation_->restitution_edits.empty()) return;
    const int low = std::min(touch.a.index, touch.b.index);
    const int high = std::max(touch.a.index, touch.b.index);
    const Body& first = scene.scene->bodies[low];
    const Body& second = scene.scene->bodies[high];
    const PairOverride* pair = solver::find_override(scene.overrides, low, high);
    const auto edited = [&](double value, const std::vector<ValueEdit>& edits) {
      for (const ValueEdit& edit : edits) value = edit(value, first, second);
      return value;
    };
    touch.contact.pair.friction =
        edited(pair_friction(scene.world(), first, second, pair), imitation_->friction_edits);
    touch.contact.restitution =
        edited(pair_restitution(scene.world(), first, second, pair), imitation_->restitution_edits);
  }

  const Imitation* imitation_;
};

// Soft contact has no patch form and acts at the midpoint.
Imitation with_valid_model(Imitation imitation) {
  ContactModel& model = imitation.model;
  if (model.contact != NormalModel::soft) {
    if (imitation.pyramid_is_inside)
      imitation.friction_edits.emplace_back(
          [](double mu, const Body&, const Body&) { return mu / std::sqrt(2.0); });
    return imitation;
  }
  if (model.friction == FrictionModel::patch) model.friction = FrictionModel::cone;
  model.lever_arm = LeverArm::midpoint;
  return imitation;
}

solver::Method<double> method_of(const Imitation& imitation) {
  const ContactModel& model = imitation.model;
  const bool has_rigid_disc = model.contact == NormalModel::rigid && model.friction != FrictionModel::pyramid;
  if (imitation.has_per_axis_mass && has_rigid_disc) return per_axis_sweeps(model.friction);
  return solver::method_for<double>(model, {});
}

class ImitatingEngine final : public Engine {
 public:
  ImitatingEngine(Imitation imitation, const EngineInfo& info)
      : imitation_(with_valid_model(std::move(imitation))),
        solver_(info, imitation_.model, {}, method_of(imitation_), Editor(imitation_)) {}

  EngineInfo info() const override { return solver_.info(); }

  Outcome run(const Scene& scene, const RunOptions& options) override {
    return std::move(run_batch({&scene, 1}, options).front());
  }

  std::vector<Outcome> run_batch(std::span<const Scene> scenes, const RunOptions& options) override {
    std::vector<Scene> edited(scenes.begin(), scenes.end());
    for (Scene& scene : edited) {
      for (const auto& edit : imitation_.scene_edits) edit(scene);
    }
    return solver_.run_batch(edited, options);
  }

 private:
  Imitation imitation_;
  solver::BatchEngine<double, Editor> solver_;
};

}  // namespace

double Touch::opening_before(int point) const {
  return solver::normal_velocity(contact, point, a.approach, b.approach);
}

double Touch::opening_after(int point) const {
  return solver::normal_velocity(contact, point, a.velocity, b.velocity);
}

std::unique_ptr<Engine> make_imitating_engine(Imitation imitation, const EngineInfo& info) {
  return std::make_unique<ImitatingEngine>(std::move(imitation), info);
}

}  // namespace slipcheck::findings
