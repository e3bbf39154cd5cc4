#pragma once

#include <vector>

#include "reference/collision/contact.hpp"

namespace slipcheck::reference {

// The manifolds of a pair's pieces as one for each normal, without duplicate or inner points. A point that
// lies among others stays if it is nearer than they make that place. `size` is the pair's.
std::vector<Manifold> merged(std::vector<Manifold> manifolds, double size);

}  // namespace slipcheck::reference
