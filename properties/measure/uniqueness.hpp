#pragma once

// For how long a run has only one right answer. Rigid contact with friction often has several, and two
// sound runs may then differ.

#include "properties/measure/contact_history.hpp"

namespace slipcheck {

struct Uniqueness {
  int steps = 0;       // for how many steps the contact law allows only one trajectory
  double overlap = 0;  // m: by how much positions may differ meanwhile
};

// Engines leave an overlap of their own choosing, often a fixed length. With `any_slop`, that choice
// counts among the right answers: the run is unique only until an overlap could move the next impact.
Uniqueness steps_with_unique_solution(const Scene& scene, const Trajectory& run, const Judging& judging,
                                      bool any_slop);

}  // namespace slipcheck
