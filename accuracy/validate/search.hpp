#pragma once

// The least of a rough function of one or two numbers. Errors over tumbling bodies have jumps, flat stretches
// and many small dips, so no gradient is used and no start is trusted:
//
//   1. scan each axis over its whole grid, and move to the best point;
//   2. refine that point by NLopt's Nelder-Mead;
//   3. scan again through the result, and go back to 2 if that is clearly better.

#include <functional>
#include <vector>

namespace slipcheck::validation {

using Point = std::vector<double>;
using Grid = std::vector<double>;  // rising, from an axis's least value to its greatest

// `cost` gets the same point more than once, so it should remember its answers.
Point search(const std::vector<Grid>& axes, Point start, const std::function<double(const Point&)>& cost);

// What the last scan tried along one axis: the grid, `value`, and a few values near it. In rising order.
Grid scan_through(const Grid& grid, double value);

}  // namespace slipcheck::validation
