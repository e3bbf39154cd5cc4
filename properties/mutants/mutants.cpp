#include "properties/mutants/mutants.hpp"

#include <fmt/format.h>

#include "io/text/text.hpp"
#include "properties/mutants/fault.hpp"
#include "slipcheck/error.hpp"
#include "solver/batch_engine.hpp"

namespace slipcheck {
namespace mutants {
namespace {

using solver::Moment;

// The stepper's policy that carries out one fault.
class FaultInjector {
 public:
  explicit FaultInjector(const Fault& fault) : fault_(&fault) {}

  void at(Moment moment, solver::Batch<float>& batch, solver::SceneState<float>& scene) {
    const Step step{batch, scene, random_};
    if (moment == Moment::detected) replace_values(step);
    if (const Hook hook = hook_at(moment, scene.step)) hook(step);
  }

 private:
  Hook hook_at(Moment moment, int step) const {
    const std::array hooks{step == 0 ? fault_->loaded : nullptr,
                           fault_->accelerated,
                           fault_->detected,
                           fault_->aimed,
                           fault_->solved,
                           fault_->moved};
    return hooks.at(static_cast<std::size_t>(moment));
  }

  void replace_values(const Step& step) const {
    for (Contact* contact : step.contacts()) {
      // A hook may change the points, and must not get them back in the next step.
      if (fault_->detected != nullptr) contact->odometers = -HUGE_VAL;
      if (fault_->friction != nullptr) {
        contact->pair.friction =
            static_cast<float>(fault_->friction(step, *contact, step.friction(*contact)));
      }
      if (fault_->restitution != nullptr) {
        contact->restitution =
            static_cast<float>(fault_->restitution(step, *contact, step.restitution(*contact)));
      }
    }
  }

  const Fault* fault_;
  std::minstd_rand random_;
};

std::unique_ptr<Engine> make_engine(const Fault& fault) {
  const SolverOptions options{.iterations = fault.iterations};
  EngineInfo info = solver::float_engine_info(fault.model, options.precision);
  info.name = fault.name;
  return std::make_unique<solver::BatchEngine<float, FaultInjector>>(
      std::move(info), fault.model, options,
      fault.method != nullptr ? fault.method() : solver::method_for<float>(fault.model, options),
      FaultInjector(fault));
}

std::vector<Mutant> list_mutants() {
  std::vector<Mutant> list;
  for (const auto faults : {body_faults(), normal_faults(), friction_faults(), kernel_faults()}) {
    for (const Fault& fault : faults)
      list.push_back({fault.name, fault.about, [&fault] { return make_engine(fault); }});
  }
  return list;
}

}  // namespace
}  // namespace mutants

const std::vector<Mutant>& all_mutants() {
  static const std::vector<Mutant> list = mutants::list_mutants();
  return list;
}

const Mutant& find_mutant(const std::string& name) {
  std::vector<std::string> names;
  for (const Mutant& mutant : all_mutants()) {
    if (mutant.name == lower_case(name)) return mutant;
    names.push_back(mutant.name);
  }
  throw InputError(fmt::format("unknown mutant '{}'{}", printable(name), suggest(name, names)));
}

}  // namespace slipcheck
