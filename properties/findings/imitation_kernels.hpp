#pragma once

#include "solver/kernel/contact_solver.hpp"

namespace slipcheck::findings {

// Sweeps of the cone or the patch in which each tangent row has its own mass. There is no direct method,
// which would solve the right problem.
solver::Method<double> per_axis_sweeps(FrictionModel friction);

}  // namespace slipcheck::findings
