#include "properties/findings/reproduce.hpp"

#include <algorithm>
#include <tuple>

namespace slipcheck::findings {
namespace {

// A mechanism without which the match is worse.
struct Needed {
  std::size_t index;
  double ratio_without;  // 1 for any pass
};

}  // namespace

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
  Reproduction found = reproduce_on(Detection::continuous, failing);
  // A sound engine may also give an impact's impulse across the gap, a little before ours does.
  if (found.mechanism || imitation_of(Detection::continuous, all()).model.detect != Detection::continuous)
    return found;
  Reproduction early = reproduce_on(Detection::swept, failing);
  return early.mechanism ? early : found;
}

Reproduction Reproducer::reproduce_on(Detection detection, const FailingTrial& failing) {
  Choice needed = all();
  Reproduction found{.with_all = run_with(detection, needed, failing)};
  double least = mismatch(failing.judgement(), found.with_all);
  // A case stands alone, and is often long enough for another fault to grow to about the same size.
  const bool is_case = failing.saved && !failing.saved->law;
  if (least > (is_case ? nearly_same : alike)) return found;
  // Each mechanism is taken out in turn, and stays out if the error is then about as close as before.
  std::vector<Needed> kept;
  for (std::size_t i = known_.size(); i-- > 0;) {
    const Choice fewer = needed & ~(Choice{1} << i);
    const Judgement without = run_with(detection, fewer, failing);
    const double unlike = mismatch(failing.judgement(), without);
    if (unlike > std::min(least + nearly_same, alike)) {
      kept.push_back({i, without.failed() ? without.ratio : 1});
    } else {
      needed = fewer;
      least = std::min(least, unlike);
    }
  }
  // A failure that our sound solver shares, as on a case with a wrong expectation, is no mechanism's.
  if (kept.empty()) return {};
  const auto is_decisive = [&](const Needed& one) {
    return one.ratio_without <= std::max(found.with_all.ratio / 2, 1.0);
  };
  const Needed chief = *std::ranges::min_element(kept, {}, [&](const Needed& one) {
    const bool is_last_resort = known_[one.index].mechanism->is_last_resort;
    return std::tuple(!is_decisive(one), is_last_resort, one.ratio_without, one.index);
  });
  if (!is_decisive(chief) && run_with(detection, 0, failing).failed()) return {};
  found.mechanism = chief.index;
  found.is_exact = kept.size() == 1 && least < nearly_same;
  return found;
}

Imitation Reproducer::imitation_of(Detection detection, Choice choice) const {
  Imitation imitation{.model = {.detect = detection}};
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if ((choice >> i & 1U) != 0) known_[i].detected.imitate(imitation);
  }
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if ((choice >> i & 1U) == 0 && known_[i].detected.leave_out) known_[i].detected.leave_out(imitation);
  }
  return imitation;
}

Judgement Reproducer::run_with(Detection detection, Choice choice, const FailingTrial& failing) {
  const EngineFactory make = [&] { return make_imitating_engine(imitation_of(detection, choice), engine_); };
  return failing.rerun(imitations_.try_emplace({detection, choice}, make).first->second);
}

}  // namespace slipcheck::findings
