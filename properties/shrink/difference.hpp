#pragma once

#include <string>

#include "slipcheck/scene.hpp"

namespace slipcheck {

// How `twin` differs from `scene`, in words: "it is turned by 45°; its masses are 3 × as large". It is read
// from the two scenes, so it serves any law. Bodies are matched by name.
std::string difference_text(const Scene& scene, const Scene& twin);

}  // namespace slipcheck
