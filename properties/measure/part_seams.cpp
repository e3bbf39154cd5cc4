#include "properties/measure/part_seams.hpp"

#include <algorithm>
#include <cmath>

#include "properties/measure/piece_gap.hpp"

namespace slipcheck {

bool may_catch_on_a_part(const Body& compound, const BodyState& base, const Body& body,
                         const BodyState& state, double depth, double level) {
  if (depth <= level) return false;
  const std::vector<Piece> pieces = pieces_of(body, state);
  return std::ranges::any_of(pieces_of(compound, base), [&](const Piece& part) {
    double gap = 0;
    for (const Piece& piece : pieces) gap = piece_gap(part, piece, gap);
    return gap < 0 && gap > level - depth;
  });
}

double lean_at_seams(const Body& compound, const Body& ball, std::span<const Vec3> centres) {
  int overlapped = 0;
  double depth = 0;
  for (const Piece& part : pieces_of(compound, {})) {
    double gap = 0;
    for (const Vec3& centre : centres)
      gap = piece_gap(part, {.corners = {centre}, .radius = ball.radius}, gap);
    overlapped += gap < 0 ? 1 : 0;
    depth = std::max(depth, -gap);
  }
  return overlapped > 1 ? std::sqrt(2 * depth / ball.radius) : 0;
}

}  // namespace slipcheck
