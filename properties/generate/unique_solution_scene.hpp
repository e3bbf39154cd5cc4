#pragma once

#include "properties/generate/two_body_scene.hpp"

namespace slipcheck {

// A scene with one right answer, for the symmetry laws: a bouncing ball, a flat body that only slides or only
// spins, one corner's impact, two bodies colliding, or frictionless balls among several contacts.
// With Supports::free it has no static or kinematic body.
std::optional<Trial> draw_unique_solution_trial(Draw& draw, const EngineInfo& engine,
                                                Supports supports = Supports::any);

}  // namespace slipcheck
