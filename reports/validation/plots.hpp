#pragma once

// What each chart of the validation page plots. An engine's key is its index.

#include "accuracy/validate/validation.hpp"
#include "reports/html/figures.hpp"

namespace slipcheck::validation {

// One of the errors, as it is plotted.
struct ErrorAxis {
  const char* label;
  double Errors::*error;
  double scale;

  double of(const Errors& errors) const { return scale * errors.*error; }
};
inline constexpr ErrorAxis position_axis{"position error (mm)", &Errors::position, 1000};
inline constexpr ErrorAxis rotation_axis{"rotation error (°)", &Errors::rotation, 1};

reports::Chart time_chart(const Validation& validation, const ErrorAxis& axis);

// The share of the scored trials that stay within each error. One that was not judged never does.
reports::Chart spread_chart(const Validation& validation, const ErrorAxis& axis);

// The error on the trials that were fitted to, against the coefficient. It has no curve if none was fitted.
reports::Chart slice_chart(const Validation& validation, const std::string& coefficient,
                           const ErrorAxis& axis);

// The centre's coordinates against time, simulated and measured.
reports::Chart coordinate_chart(const Replay& replay, int key);

// The two paths along the two axes in which the measured one spreads most.
reports::Chart path_chart(const Replay& replay, int key);

}  // namespace slipcheck::validation
