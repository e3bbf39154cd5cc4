#pragma once

#include "slipcheck/law.hpp"

namespace slipcheck::laws::restitution {

// central-impact is this law on other scenes.
Law law();

}  // namespace slipcheck::laws::restitution
