#pragma once

// The scenes that show causes: one for each finding, and those that the results have saved already.

#include "properties/findings/examination.hpp"

namespace slipcheck::findings {

// How well a trial would serve as its finding's example. A greater one is better.
double plainness_of(const Examination& examination, std::size_t trial);

// Shrinks that trial into the finding's example. It keeps its cause, and an error that is plainly large.
void give_example(Finding& finding, const Examination& examination, std::size_t trial,
                  EngineInstance& instance, const Settings& settings);

// Sets the cause of each of a result's saved failures, unless a law of the user's has named one.
void name_causes_of(Result& result, std::size_t index, const Examination& examination,
                    EngineInstance& instance);

}  // namespace slipcheck::findings
