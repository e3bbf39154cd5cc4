#pragma once

// One step of a batch of scenes, stage by stage.

#include "slipcheck/simulation.hpp"
#include "solver/collision/detect.hpp"
#include "solver/kernel/contact_solver.hpp"
#include "solver/models/momentum_cap.hpp"
#include "solver/models/restitution.hpp"
#include "solver/state/motion.hpp"

namespace slipcheck::solver {

// The moments of a step at which a policy may look at a scene or change it.
enum class Moment { begun, accelerated, detected, aimed, solved, moved };

// The policy of the shipped solver, which compiles to nothing.
struct NoHooks {
  template <class Real>
  void at(Moment /*moment*/, Batch<Real>& /*batch*/, SceneState<Real>& /*scene*/) {}
};

template <class Real>
Method<Real> method_for(const ContactModel& model, const SolverOptions& options) {
  return {find_kernel<Real>(model, options.simd), make_direct_solver<Real>(model)};
}

template <class Real, class Policy = NoHooks>
class Stepper {
 public:
  Stepper(const ContactModel& model, const SolverOptions& options, Method<Real> method, Policy policy = {})
      : warm_start_(options.warm_start),
        policy_(std::move(policy)),
        workers_(options.threads),
        solver_(batch_, workers_, options.iterations) {
    set_model(model, std::move(method));
  }

  Batch<Real>& batch() { return batch_; }
  const Batch<Real>& batch() const { return batch_; }

  // Forgets every manifold, and with them the impulses that warm starting would use.
  void set_model(const ContactModel& model, Method<Real> method) {
    batch_.model = model;
    solver_.use(std::move(method));
    for (SceneState<Real>* scene : batch_.running) scene->forget_manifolds();
    batch_.contacts.clear();
  }

  // Advances the running scenes, each by its own dt.
  void step() {
    find_contacts();
    restitution_.set_targets(batch_, solver_.partition());
    tell_policy(Moment::aimed);
    solver_.solve();
    if (batch_.model.spin == SpinModel::momentum_cap) cap_spin_momentum(batch_);
    tell_policy(Moment::solved);
    for (SceneState<Real>* scene : batch_.running) {
      move_bodies(batch_, *scene, workers_);
      policy_.at(Moment::moved, batch_, *scene);
      ++scene->step;
    }
  }

 private:
  void find_contacts() {
    if (!warm_start_) {
      for (Manifold<Real>* manifold : batch_.contacts) manifold->warm_start = false;
    }
    batch_.contacts.clear();
    for (SceneState<Real>* scene : batch_.running) {
      policy_.at(Moment::begun, batch_, *scene);
      accelerate(*scene, workers_);
      policy_.at(Moment::accelerated, batch_, *scene);
      publish_bodies(batch_, *scene, workers_);
      detect_contacts(batch_, *scene, workers_);
      policy_.at(Moment::detected, batch_, *scene);
    }
  }

  void tell_policy(Moment moment) {
    for (SceneState<Real>* scene : batch_.running) policy_.at(moment, batch_, *scene);
  }

  bool warm_start_;
  Policy policy_;
  Batch<Real> batch_;
  Workers workers_;
  Restitution<Real> restitution_;
  ContactSolver<Real> solver_;
};

}  // namespace slipcheck::solver
