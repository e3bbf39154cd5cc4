#pragma once

// The contact law as equations, defect = impulse - project(impulse - u / weight - sigma (impulse - centre)).
// With sigma = 0 that is the law itself. A positive sigma ties the impulses to a centre, which makes them
// unique where a face has more rows than freedoms.

#include <vector>

#include "solver/direct/step_system.hpp"

namespace slipcheck::solver {

struct Defect {
  double largest = 0;  // as a velocity
  double squares = 0;
};

class Equations {
 public:
  void reset(const Problem& problem);

  Defect evaluate(const Impulses& impulses, const Impulses& centre, double sigma);
  Defect evaluate(const Impulses& impulses) { return evaluate(impulses, impulses, 0); }

  // Newton's step from the point last evaluated, which needs sigma > 0. Returns false if there is none.
  bool newton_step(Impulses& step);

  // Projected Gauss-Seidel.
  void sweep(Impulses& impulses, int count);

  // Moves the impulses into their limits.
  void make_feasible(Impulses& impulses) const;

  // The bodies' scaled velocities under `impulses`, six each.
  const std::vector<double>& velocities(const Impulses& impulses);

 private:
  Triplet propose(const Block& block, const Impulses& impulses, const Impulses& centre, double sigma) const;
  BlockSlope linearise(const Block& block, const Projection& projection, Impulses& constants) const;

  const Problem* problem_ = nullptr;
  double sigma_ = 0;
  std::vector<double> velocities_, projected_, defects_;
  std::vector<Projection> projections_;
  std::vector<BlockSlope> slopes_;
  StepSystem system_;
};

}  // namespace slipcheck::solver
