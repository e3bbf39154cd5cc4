#pragma once

#include <array>

#include "slipcheck/model.hpp"

namespace slipcheck::solver {

// Where across the gap friction acts on body a and on body b: 0 at b's surface, 1 at a's.
inline std::array<double, 2> lever_positions(const ContactModel& model, double inverse_mass_a,
                                             double inverse_mass_b) {
  const double sum = inverse_mass_a + inverse_mass_b;
  if (model.lever_arm == LeverArm::per_body) return {1, 0};
  if (model.lever_arm == LeverArm::midpoint || model.contact == NormalModel::soft || sum == 0)
    return {0.5, 0.5};
  return {inverse_mass_a / sum, inverse_mass_a / sum};
}

}  // namespace slipcheck::solver
