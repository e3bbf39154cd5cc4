#include "properties/measure/paths.hpp"

#include <algorithm>

#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/piece_gap.hpp"

namespace slipcheck {
namespace {

Vec3 shift_of(const Path& path) { return path.to.position - path.from.position; }

// A ball's turning moves no surface.
Vec3 turn_of(const Path& path) {
  if (path.body.shape == Shape::sphere) return {};
  return rotation_vector(path.to.orientation * inverse(path.from.orientation));
}

BodyState pose_along(const Path& path, const Vec3& turn, double share) {
  return {path.from.position + share * shift_of(path), rotation(share * turn) * path.from.orientation};
}

// Conservative advancement. At fixed orientations the gap between convex bodies is convex along a straight
// line, so it never closes faster than it did just before. Turning closes it by at most r times the angle.
template <class Gap>
bool advances_clear(const Path& a, const Path& b, double margin, const Gap& gap_at) {
  constexpr double look_back = 1e-4;  // of the step
  const Vec3 turn_a = turn_of(a);
  const Vec3 turn_b = turn_of(b);
  const double swing = outer_radius(a.body) * norm(turn_a) + outer_radius(b.body) * norm(turn_b);
  for (double share = 0;;) {
    const BodyState at_a = pose_along(a, turn_a, share);
    BodyState at_b = pose_along(b, turn_b, share);
    const double gap = gap_at(at_a, at_b);
    // Stopping short of the margin bounds the number of advances.
    if (!(gap > 1.25 * margin)) return false;
    at_b.position -= look_back * (shift_of(b) - shift_of(a));
    const double closing = std::max(0.0, gap_at(at_a, at_b) - gap) / look_back + swing;
    if (gap - margin >= (1 - share) * closing) return true;
    share += (gap - margin) / closing;
  }
}

}  // namespace

bool stays_clear(const Path& a, const Path& b, double margin) {
  const bool has_plane = a.body.shape == Shape::plane || b.body.shape == Shape::plane;
  if (has_plane || (!has_several_pieces(a.body) && !has_several_pieces(b.body))) {
    return advances_clear(a, b, margin, [&](const BodyState& at_a, const BodyState& at_b) {
      return gap_between(a.body, at_a, b.body, at_b);
    });
  }
  const double travel = norm(shift_of(b) - shift_of(a)) + outer_radius(a.body) * norm(turn_of(a)) +
                        outer_radius(b.body) * norm(turn_of(b));
  const double far = travel + 2 * margin;
  const std::vector<Piece> others = pieces_of(b.body, {});
  for (const Piece& piece : pieces_of(a.body, {})) {
    for (const Piece& other : others) {
      if (piece_gap(placed(piece, a.from), placed(other, b.from), far) >= far) continue;
      const auto gap_at = [&](const BodyState& at_a, const BodyState& at_b) {
        return piece_gap(placed(piece, at_a), placed(other, at_b));
      };
      if (!advances_clear(a, b, margin, gap_at)) return false;
    }
  }
  return true;
}

std::optional<double> passing_distance(const Path& a, const Path& b) {
  const Vec3 offset = b.from.position - a.from.position;
  const Vec3 shift = shift_of(b) - shift_of(a);
  if (dot(offset, shift) >= 0 || dot(offset + shift, shift) <= 0) return std::nullopt;
  return norm(tangential(offset, direction(shift)));
}

}  // namespace slipcheck
