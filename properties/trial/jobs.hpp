#pragma once

// The threads of a run, each with an engine of its own.

#include <cstdint>
#include <functional>

#include "properties/trial/engine_instance.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// Calls `work` on `jobs` threads until it returns false on all of them. If it throws, the other threads
// stop too and the exception comes out here.
void work_in_parallel(const EngineFactory& make, int jobs, const std::function<bool(EngineInstance&)>& work);

// Hands out the tasks 0 to count - 1 in order, and no more once the run is stopped.
void for_each_task(const EngineFactory& make, const Settings& settings, std::int64_t count,
                   const std::function<void(EngineInstance&, std::int64_t)>& work);

}  // namespace slipcheck
