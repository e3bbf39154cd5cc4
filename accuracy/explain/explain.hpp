#pragma once

// Why an engine is off on a case: one budget for each [[expect]], or, in a case without any, for the
// final values that are furthest off.

#include <string>
#include <vector>

#include "accuracy/explain/budget.hpp"
#include "scene/case.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {

// These two separate all four shares.
Explanation explain_float(const Case& explained, const ContactModel& model, const SolverOptions& options);
Explanation explain_reference(const Case& explained, const ContactModel& model);

// The same engine with another setting, such as more iterations.
struct EngineVariant {
  std::string change;
  EngineFactory make;
};

// Of any other engine only the time step's share can be separated. Reruns at shorter steps, and of each
// variant, hint at the rest.
Explanation explain_engine(const Case& explained, Engine& engine,
                           const std::vector<EngineVariant>& variants = {});

}  // namespace slipcheck
