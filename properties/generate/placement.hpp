#pragma once

// Adds bodies to a scene one by one, each near those that are there and overlapping none.

#include "properties/generate/parts.hpp"

namespace slipcheck {

// How one scene's bodies are drawn.
struct BodyRanges {
  double size = 0;
  double mass = 0;
  double speed = 0;
  double mass_range = 1;  // the heaviest over the lightest
  bool touching = false;
  bool stacked = false;  // straight above each other
};

// The shapes that may join the scene as one more dynamic body.
std::vector<Shape> compatible_shapes(const Draw& draw, const EngineInfo& engine, const Scene& scene);

// The least gap between `body`, which is not in the scene, and any that is.
double clearance(const Scene& scene, const Body& body);

// Adds a dynamic body that touches the others or is about to: from above if they are `supported`, else from
// any side.
void add_body(Draw& draw, Scene& scene, Shape shape, const BodyRanges& ranges, bool supported);

}  // namespace slipcheck
