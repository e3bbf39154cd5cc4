#pragma once

// The pipeline's last stage. It checks all that a law may take for granted, and then asks the law.

#include <span>

#include "properties/trial/trial_record.hpp"

namespace slipcheck {

// `outcomes` are the engine's answers to the trial's `scenes`. Their trajectories are used up.
Judgement judge(const Law& law, const Trial& trial, std::span<const Scene> scenes,
                std::span<Outcome> outcomes, const Judging& judging);

}  // namespace slipcheck
