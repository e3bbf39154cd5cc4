#pragma once

#include "properties/run/settings.hpp"

namespace slipcheck {

// Runs a failing trial again, on the subject and on the reference, for the charts and the animation of a
// report. Empty without Settings::reference, or if the scene has too many bodies to draw.
Playback play_back(const Law& law, const Trial& trial, Subject& subject, const Settings& settings);

}  // namespace slipcheck
