#pragma once

#include "properties/trial/engine_instance.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// Puts at the front of a law's failures one of its trials that got worse, shrunk. If any of them used to
// pass, it is such a one. With Settings::old_engine, that engine passes the shrunk scene too, or does less
// than half as badly on it. Does nothing if no trial is steadily worse.
void show_regression(const Law& law, Result& result, EngineInstance& instance, const Settings& settings);

}  // namespace slipcheck
