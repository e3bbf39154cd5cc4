#include "reference/solve/sweeps.hpp"

#include <algorithm>
#include <cmath>

#include "scene/interrupt.hpp"

namespace slipcheck::reference {

void sweep(const Problem<double>& problem, std::vector<double>& x, int sweeps) {
  const auto stepped = [&](int row) {
    double velocity = problem.q[row];
    for (const Term<double>& term : problem.w[row]) velocity += term.weight * x[term.index];
    return x[row] - velocity;
  };
  for (int done = 0; done < sweeps; ++done) {
    checkpoint();
    for (const Block<double>& block : problem.blocks) {
      if (block.kind == BlockKind::push) {
        x[block.row] = std::max(0.0, stepped(block.row));
        continue;
      }
      double limit = 0;
      for (const Term<double>& term : block.limit) limit += term.weight * x[term.index];
      const double first = limit > 0 ? stepped(block.row) : 0;
      const double second = limit > 0 && block.size == 2 ? stepped(block.row + 1) : 0;
      const double size = std::sqrt(first * first + second * second);
      const double shrink = size > limit && size > 0 ? limit / size : 1;
      x[block.row] = shrink * first;
      if (block.size == 2) x[block.row + 1] = shrink * second;
    }
  }
}

}  // namespace slipcheck::reference
