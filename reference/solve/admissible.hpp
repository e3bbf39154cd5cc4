#pragma once

// Tells whether someone else's answer to a contact problem is a solution too.
//
// Given the bodies' changes of velocity, every row's velocity is known, and that fixes what each
// contact may give: nothing if it opens, an impulse against its slip if it slides, and any impulse in
// its cone if it sticks. These sets are convex, so the nearest admissible impulses can be found.

#include <array>
#include <functional>
#include <vector>

#include "reference/solve/rows.hpp"

namespace slipcheck::reference {

// Six numbers for each body, linear in its change of velocity, whose length says how much that matters.
using Measured = std::array<double, 6>;
using Metric = std::function<Measured(int body, const Twist& change)>;

struct Claim {
  std::vector<Twist> changes;  // of each body's velocity
  // For each row, how far its velocity may be from the one that follows from `changes`.
  std::vector<double> slack;
};

// The changes of velocity nearest to the claimed ones that admissible impulses can cause. It stops
// looking once the distance is `enough`. Whether contacts close too fast is not its concern, and it does
// not take soft contact.
std::vector<Twist> nearest_admissible(const RowProblem& problem, const Claim& claim, const Metric& metric,
                                      double enough);

}  // namespace slipcheck::reference
