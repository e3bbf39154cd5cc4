#pragma once

// Tells the results of a run what a baseline expects of them. It needs none of their trials, so it can come
// before the run.

#include "properties/baseline/baseline.hpp"

namespace slipcheck {

struct Consultation {
  bool ratchet = false;
  bool widens_scope = false;  // the run is to take in what is newer, so nothing is held back
};

// Sets `gated`, `baseline` and `precedent` in each result. In each engine it narrows `info` to the baseline's
// scope, and sets `not_yet_gated`, `lost` and `remarks`.
void consult(const Baseline& baseline, const Consultation& how, Record& record);

// The scope that applies under the name `section`, which the baseline must hold.
Scope scope_of(const Baseline& baseline, const std::string& section);

// Keeps of the engine's pairs and features those that `pairs` and `features` have too, and notes the
// differences both ways.
void narrow(EngineRecord& engine, const std::vector<std::string>& pairs,
            const std::vector<std::string>& features);

}  // namespace slipcheck
