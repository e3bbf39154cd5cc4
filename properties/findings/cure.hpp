#pragma once

// A cure is a set of the engine's own options with which a failure goes away.

#include <functional>
#include <optional>

#include "properties/findings/failing_trials.hpp"

namespace slipcheck::findings {

using Cure = std::map<std::string, std::string>;

// Each as "key=value".
std::vector<std::string> words_of(const Cure& cure);

// Every value that the engine declares, alone.
std::vector<Cure> single_options(const EngineInfo& engine);

// A cure of several options, none of which can be left out. It tries all the options together, and if asked,
// every pair too, since one option may spoil what two others mend.
std::optional<Cure> find_joint_cure(const EngineInfo& engine, bool tries_pairs,
                                    const std::function<bool(const Cure&)>& cures);

// While it lives, the instance runs every scene with these options.
class WithOptions {
 public:
  WithOptions(EngineInstance& instance, const Cure& cure) : instance_(instance) { instance.options = cure; }
  WithOptions(const WithOptions&) = delete;
  WithOptions& operator=(const WithOptions&) = delete;
  ~WithOptions() { instance_.options.clear(); }

 private:
  EngineInstance& instance_;
};

Judgement rerun_with(const Cure& cure, const FailingTrial& failing, EngineInstance& instance);

// Whether the error has at least halved. Any change of setting takes some marginal failures just under their
// allowance, which shows nothing.
bool has_halved(const Judgement& before, const Judgement& after);

inline bool has_passed(const Judgement& judgement) { return judgement.judged() && !judgement.failed(); }

}  // namespace slipcheck::findings
