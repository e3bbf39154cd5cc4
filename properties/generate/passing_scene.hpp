#pragma once

// Whole scenes in which it matters whether and when bodies meet: tiled floors, several fixed solids, near
// misses and fast bodies. No dynamic body overlaps anything at the start.

#include "properties/generate/whole_scene.hpp"

namespace slipcheck {

// The place on the tape of the choice that asks for such a scene. The other whole scenes end before it, and a
// saved tape is filled up with zeros, so theirs keep their meaning.
constexpr std::size_t passing_choice = Draw::tape_length - 8;

// One to five dynamic bodies, for 4 to 24 steps. Nothing if the tape does not ask for it, or the engine's
// pairs cannot express it, and `draw` is then as it was.
std::optional<Scene> sometimes_draw_passing_scene(Draw& draw, const EngineInfo& engine,
                                                  Surroundings surroundings);

}  // namespace slipcheck
