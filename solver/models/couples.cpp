#include "solver/models/couples.hpp"

namespace slipcheck::solver {
namespace {

bool needs_couples(const ContactModel& model, const World& world) {
  return world.rolling_friction > 0 || model.spin == SpinModel::momentum_cap;
}

}  // namespace

template <class Real>
void Couples<Real>::add(Manifold<Real>& manifold, const World& world, const Triple<Real>& guess) {
  manifold.couple = static_cast<int>(present_.size());
  present_.push_back({guess, static_cast<Real>(world.rolling_friction), 0});
}

template <class Real>
void Couples<Real>::carry_over(Batch<Real>& batch) {
  present_.swap(previous_);
  present_.assign(1, {});
  for (const SceneState<Real>* scene : batch.running) {
    if (!needs_couples(batch.model, scene->world())) continue;
    for (Manifold<Real>* manifold : batch.contacts_of(*scene)) {
      // Only a manifold that was solved in the last step, and may start from that, still has a load.
      const bool resumes = load_of(*manifold) > 0 && manifold->couple < std::ssize(previous_);
      add(*manifold, scene->world(), resumes ? previous_[manifold->couple].rolling_impulse : Triple<Real>{});
    }
  }
  batch.couples = &present_;
}

template <class Real>
void Couples<Real>::extend(Batch<Real>& encounter) {
  const World& world = encounter.scenes[0].world();
  encounter.has_rolling_friction = world.rolling_friction > 0;
  encounter.couples = needs_couples(encounter.model, world) ? &present_ : nullptr;
  if (encounter.couples == nullptr) return;
  for (Manifold<Real>* manifold : encounter.contacts) {
    if (manifold->couple == 0) add(*manifold, world, {});
  }
}

template class Couples<float>;
template class Couples<double>;

}  // namespace slipcheck::solver
