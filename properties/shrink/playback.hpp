#pragma once

#include "properties/trial/pipeline.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// Runs a failing trial again, on the engine and on the reference, for the charts and the animation of a
// report. Empty without Settings::reference, or if the scene has too many bodies to draw.
Playback play_back(const Law& law, const Trial& trial, EngineInstance& instance, const Settings& settings);

}  // namespace slipcheck
