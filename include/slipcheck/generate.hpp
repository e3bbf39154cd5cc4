#pragma once

// The suite's random scenes, for checks of your own. rapidcheck.hpp gives them as RapidCheck generators.

#include <optional>
#include <string>

#include "slipcheck/law.hpp"

namespace slipcheck {

// One of the scenes that the fuzzer explores, within what `engine` declares: up to eight moving bodies that
// touch, are about to or just miss, some of them fast. They are on a floor or tiles, among fixed solids, in a
// corner or a wedge, or in free space. Nothing if the engine's shape pairs cannot express the one that `draw`
// leads to, or it cannot be fitted to Draw::ranges.
//
// It has only boxes, capsules, planes and spheres, without rolling friction, unless those ranges name a
// cylinder, hull or compound. Supports of any shape and rolling friction are then drawn too.
std::optional<Scene> draw_scene(Draw& draw, const EngineInfo& engine);

// A trial of a law's generator, fitted to Draw::ranges. It keeps to the same shapes, unless the law has no
// trial without others.
std::optional<Trial> draw_trial_with(const Generator& generate, Draw& draw, const EngineInfo& engine);

// The text of a case file that holds the scene to the last bit, for `slipcheck run`.
std::string case_file_text(const Scene& scene);

}  // namespace slipcheck
