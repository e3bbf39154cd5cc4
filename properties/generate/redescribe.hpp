#pragma once

// Other descriptions of a simple shape, which measure/plain_shapes.hpp takes back.

#include "slipcheck/draw.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck {

// A box as the hull of its corners, in any order, often with more points inside it or on a face.
Body as_hull(Draw& draw, Body box);

// A box as a compound of two, cut across its own `axis` near the middle.
Body as_halves(Draw& draw, Body box, int axis);

// A convex solid as a compound of one part, in another frame where its motion and inertia allow that.
Body as_only_part(Draw& draw, Body solid);

// A square of a plane, `half_width` each way from its position. The mesh's triangles are often irregular, and
// either may slope in its own frame.
Body as_mesh(Draw& draw, Body plane, double half_width);
Body as_heightfield(Draw& draw, Body plane, double half_width);

}  // namespace slipcheck
