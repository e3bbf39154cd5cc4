#pragma once

#include "properties/run/attempt.hpp"
#include "properties/run/settings.hpp"

namespace slipcheck {

// Replaces `example` by the simplest trial that a bounded search finds to break the same check of `law`,
// clearly and for the same cause. `recipe` is where the example came from; its tape may be empty. The
// result depends on nothing else, unless the run is stopped.
void shrink(const Law& law, const Recipe& recipe, Subject& subject, const Settings& settings,
            Example& example);

}  // namespace slipcheck
