#pragma once

#include <string>
#include <vector>

#include "engines/transport/external.hpp"

namespace slipcheck {

// Engines that run `command`, restarting it when it fails. Throws ConversationFailure if its first start
// does.
EngineFactory process_engine(const std::vector<std::string>& command, const Patience& patience);

}  // namespace slipcheck
