#include "properties/findings/reproduce.hpp"

#include <bit>

namespace slipcheck::findings {

std::vector<KnownMechanism> probe_mechanisms(EngineInstance& instance) {
  ProbeRig rig(instance);
  std::vector<KnownMechanism> known;
  for (const Mechanism& mechanism : all_mechanisms()) {
    if (std::optional<Detected> detected = detect(mechanism, rig)) known.push_back({&mechanism, *detected});
  }
  return known;
}

double mismatch(const Judgement& a, const Judgement& b) {
  if (!a.failed() || !b.failed()) return HUGE_VAL;
  const auto excess = [](const Judgement& judgement) {
    return judgement.measure.measured - judgement.measure.expected;
  };
  if (a.measure.quantity == b.measure.quantity && excess(a) * excess(b) < 0) return HUGE_VAL;
  return std::abs(std::log(a.ratio / b.ratio));
}

Reproduction Reproducer::reproduce(const FailingTrial& failing) {
  if (known_.empty()) return {};
  Choice needed = (Choice{1} << known_.size()) - 1;
  Reproduction found{.with_all = run_with(needed, failing)};
  double least = mismatch(failing.judgement(), found.with_all);
  if (least > alike) return found;
  // Each mechanism is taken out in turn, and stays out if the error is then about as close as before.
  for (std::size_t i = known_.size(); i-- > 0;) {
    const Choice fewer = needed & ~(Choice{1} << i);
    const double without = mismatch(failing.judgement(), run_with(fewer, failing));
    if (without > std::min(least + nearly_same, alike)) continue;
    needed = fewer;
    least = std::min(least, without);
  }
  // A failure that our sound solver shares, as on a case with a wrong expectation, is no mechanism's.
  if (needed == 0) return found;
  found.mechanism = std::countr_zero(needed);
  found.is_exact = std::has_single_bit(needed) && least < nearly_same;
  return found;
}

Judgement Reproducer::run_with(Choice choice, const FailingTrial& failing) {
  const EngineFactory make = [&] {
    Imitation imitation;
    for (std::size_t i = 0; i < known_.size(); ++i) {
      if ((choice >> i & 1U) != 0) known_[i].detected.imitate(imitation);
    }
    return make_imitating_engine(std::move(imitation), engine_);
  };
  return failing.rerun(imitations_.try_emplace(choice, make).first->second);
}

}  // namespace slipcheck::findings
