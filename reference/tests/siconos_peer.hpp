#pragma once

// Siconos' Gauss-Seidel solver, as a peer for tests and benchmarks.

#include <memory>
#include <vector>

#include "reference/fclib/fclib.hpp"

namespace slipcheck::reference {

class SiconosPeer {
 public:
  // Converts a three-dimensional problem to Siconos' block-sparse form.
  explicit SiconosPeer(const LocalProblem& problem);
  ~SiconosPeer();

  // The impulses, from a cold start.
  std::vector<double> solve(double tolerance, int most_sweeps);

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace slipcheck::reference
