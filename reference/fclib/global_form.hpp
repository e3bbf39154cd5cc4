#pragma once

#include <vector>

#include "reference/fclib/fclib.hpp"

namespace slipcheck::reference {

// M v = H r + f and u = H' v + w.
struct GlobalForm {
  std::vector<Entry<double>> m, h;
  std::vector<double> f, w;
};

// Sets W = H' M^-1 H and q = H' M^-1 f + w. Throws InputError if M is singular or W would be too large.
void eliminate_velocities(const GlobalForm& global, LocalProblem& local);

}  // namespace slipcheck::reference
