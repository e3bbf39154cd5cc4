#pragma once

// Lays a failing trial to a mechanism, by running it on our own solver with the mechanisms that the probes
// found.

#include <map>

#include "properties/findings/failing_trials.hpp"
#include "properties/findings/mechanism.hpp"

namespace slipcheck::findings {

struct KnownMechanism {
  const Mechanism* mechanism;
  Detected detected;
};

// Those that the engine has, in the order of all_mechanisms.
std::vector<KnownMechanism> probe_mechanisms(EngineInstance& instance);

// How unlike two failures are: |ln| of the quotient of their ratios. It is infinite if either passes, or if
// they miss the same check on opposite sides.
double mismatch(const Judgement& a, const Judgement& b);

constexpr double alike = 0.7;        // a factor of 2
constexpr double nearly_same = 0.2;  // a factor of 1.2

struct Reproduction {
  Judgement with_all;  // of our solver with all the mechanisms, unless it fails without them too
  std::optional<std::size_t> mechanism;  // an index into those, if they reproduce the failure
  bool is_exact = false;                 // that mechanism alone gives nearly the same error
};

// For one thread.
class Reproducer {
 public:
  Reproducer(std::span<const KnownMechanism> known, const EngineInfo& engine)
      : known_(known), engine_(engine) {}

  Reproduction reproduce(const FailingTrial& failing);

 private:
  using Choice = std::uint32_t;  // bit i is set if known_[i] is built in

  Choice all() const { return (Choice{1} << known_.size()) - 1; }

  // `detection` is that of our solver before any mechanism is built in.
  Reproduction reproduce_on(Detection detection, const FailingTrial& failing);
  Imitation imitation_of(Detection detection, Choice choice) const;
  Judgement run_with(Detection detection, Choice choice, const FailingTrial& failing);

  std::span<const KnownMechanism> known_;
  const EngineInfo& engine_;
  std::map<std::pair<Detection, Choice>, EngineInstance> imitations_;
};

}  // namespace slipcheck::findings
