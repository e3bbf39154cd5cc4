#pragma once

// How large an error is, in physical terms. The text is raw, as in wording.hpp.

#include <optional>
#include <string>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

// Whether a measure has numbers to show, which that of a state that is not finite has not.
bool has_values(const Measure& measure);

// The error as a share of the effect. Nothing if the effect is so small that a percentage would say little.
std::optional<double> share_of_effect(const Measure& measure);

// "39 %", or without a share "0.31 m/s".
std::string short_error_text(const Measure& measure);

// "0.31 m/s (39 %)"
std::string error_text(const Measure& measure);

// The failing trial with the largest error over allowance, as it was drawn. Null if it was not kept.
const Example* worst_trial(const Result& result);

// What a table says of a result: the size of its worst trial if that fails, and else error over allowance.
// Empty if nothing was judged.
std::string worst_text(const Result& result);

constexpr const char* worst_legend =
    "A failure shows the error of its worst trial, as a share of the effect that the law looks at or in its "
    "own unit. A number with × is the worst error over its allowance, so above 1 is a violation.";

}  // namespace slipcheck::reports
