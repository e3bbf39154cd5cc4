#pragma once

// A case's expectations, fitted to an engine without planes and to a profile's relative tolerance. Both need
// to know the motion, which they take from Settings::control. The expected values are never changed.

#include <optional>
#include <vector>

#include "properties/trial/settings.hpp"

namespace slipcheck {

// The case on box floors, if the engine needs that. An engine finds a box's normal by iteration, so as in the
// laws, it may lean by the iteration tolerance. Each expectation also allows what such a lean about each axis
// does to its value. That is nothing where friction holds the body.
std::optional<Case> on_box_floors(const Case& checked, const EngineInfo& engine, const Settings& settings);

// For each expectation, the size of which a relative tolerance is a share: its value, or if that is more,
// what friction and restitution contribute to it. So 2 % too much friction is 2 %, even on a slope where it
// nearly cancels gravity. Without such a tolerance, each is 0.
std::vector<double> effects_in(const Case& checked, const Settings& settings);

}  // namespace slipcheck
