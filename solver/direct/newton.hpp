#pragma once

// Proximal steps, each solved by semismooth Newton. A large sigma makes a step easy and short; as steps
// succeed sigma falls, and the method turns into Newton's on the contact law itself.

#include "solver/direct/equations.hpp"

namespace slipcheck::solver {

class ProximalNewton {
 public:
  // Improves `impulses`, which end up within their limits. Returns the largest defect that remains.
  double solve(const Problem& problem, Impulses& impulses, double tolerance);

  const std::vector<double>& velocities(const Impulses& impulses) { return equations_.velocities(impulses); }

 private:
  void descend(double sigma, int budget);
  bool proximal_step(double sigma, double target, int& budget);
  double remember(const Impulses& impulses);

  Equations equations_;
  double tolerance_ = 0;
  Impulses centre_, current_, trial_, step_, feasible_;
  Impulses best_;
  double best_defect_ = 0;
};

}  // namespace slipcheck::solver
