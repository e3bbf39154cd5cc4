#include "properties/laws/built_in.hpp"

namespace slipcheck {

std::vector<Law> built_in_laws() { return {}; }

}  // namespace slipcheck
