#include "solver/direct/problem.hpp"

#include <cmath>

namespace slipcheck::solver {
namespace {

Projection unchanged(const Triplet& proposal, int size) {
  Projection result{proposal};
  for (int i = 0; i < size; ++i) result.by_proposal[i][i] = 1;
  return result;
}

// Onto the circle of `radius` in the first `size` coordinates.
Projection onto_circle(const Triplet& proposal, int size, double length, double radius) {
  Projection result;
  if (length == 0) return result;
  for (int i = 0; i < size; ++i) result.by_limit[i] = proposal[i] / length;
  for (int i = 0; i < size; ++i) {
    result.value[i] = radius * result.by_limit[i];
    for (int j = 0; j < size; ++j) {
      result.by_proposal[i][j] =
          radius / length * ((i == j ? 1 : 0) - result.by_limit[i] * result.by_limit[j]);
    }
  }
  return result;
}

Projection onto_cone(const Triplet& proposal, double length, double slope) {
  if (length < slope * proposal[2]) return unchanged(proposal, 3);
  const double per_square = 1 / (1 + slope * slope);
  const double height = (proposal[2] + slope * length) * per_square;
  if (height <= 0) return {};
  Projection result = onto_circle(proposal, 2, length, slope * height);
  const Triplet generator{slope * result.by_limit[0], slope * result.by_limit[1], 1};
  result.value[2] = height;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) result.by_proposal[i][j] += per_square * generator[i] * generator[j];
  }
  return result;
}

}  // namespace

Projection project(const Block& block, const Triplet& proposal, double limit) {
  if (block.kind == Block::Kind::unilateral) return proposal[0] > 0 ? unchanged(proposal, 1) : Projection{};
  const double length = std::sqrt(proposal[0] * proposal[0] + proposal[1] * proposal[1]);
  if (block.kind == Block::Kind::cone) return onto_cone(proposal, length, block.slope);
  return length < limit ? unchanged(proposal, block.size) : onto_circle(proposal, block.size, length, limit);
}

}  // namespace slipcheck::solver
