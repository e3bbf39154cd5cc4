#pragma once

// Brings geometry that was drawn in any frame into the frame that a body needs.

#include "slipcheck/scene.hpp"

namespace slipcheck {

// Whether the shape's own axes and origin are sure to be the principal axes and centre of a uniform solid.
inline bool has_default_inertia(Shape shape) { return shape != Shape::hull && shape != Shape::compound; }

// Gives a valid hull or compound the inertia of a uniform solid of its mass, and moves its points or parts so
// that its origin is that solid's centre and its axes are the principal ones. Returns the turn from the new
// axes to the old, which is none if those were principal already. The body's start is left as it is.
Quat centre_as_uniform_solid(Body& body);

// Whether the origin could be a valid solid's centre of mass: it is inside a hull, or within another shape's
// bounds along its axes.
bool spans_origin(const Body& body);

}  // namespace slipcheck
