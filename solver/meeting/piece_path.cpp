// Two bodies meet when two of their pieces do. But a body that lies on one piece does not meet the next one
// that is flush with it: it touches that one's plane already.

#include "solver/meeting/piece_path.hpp"

#include "solver/meeting/advancement.hpp"
#include "solver/pieces/axis.hpp"
#include "solver/pieces/geometry.hpp"

namespace slipcheck::solver {
namespace {

struct MovingPiece {
  const RigidBody& body;
  int index = 0;

  Piece at(double time) const { return piece_of(body, collider_at(body, time), index); }

  static Sample sample(const Piece& a, const Piece& b, double time) {
    const Axis axis = best_axis(a, b, HUGE_VAL);
    return {time, axis.normal, axis.gap, axis.gap};
  }
  static bool has_face(const Piece& piece, const Vec3& outward) {
    return has_face_along(piece, outward, same_plane_angle);
  }
};

struct NearPieces {
  std::array<int, 2> indices{};
  Piece a, b;
  Axis axis;
};

std::vector<NearPieces> pieces_within(const RigidBody& a, const RigidBody& b, double time, double margin) {
  std::vector<NearPieces> near;
  const Collider pose = collider_at(a, time);
  for_each_piece(b, collider_at(b, time), [&](int of_b, const Piece& second) {
    for_each_piece_near(a, pose, second, margin, [&](int of_a) {
      Piece first = piece_of(a, pose, of_a);
      const Axis axis = best_axis(first, second, margin);
      if (axis.gap <= margin) near.push_back({{of_a, of_b}, std::move(first), second, axis});
    });
  });
  return near;
}

// The gaps, in m, at which a piece is on a plane that the bodies touch.
struct TouchingGaps {
  double least = 0, most = 0;
  Few<Vec3> normals;  // of those planes
};

TouchingGaps touching_gaps(std::span<const NearPieces> near, const Tolerance& tolerance, bool held) {
  const double least =
      std::ranges::min(near, {}, [](const NearPieces& pieces) { return pieces.axis.gap; }).axis.gap;
  TouchingGaps gaps{2 * std::min(least, 0.0) - tolerance.slop,
                    (held ? std::max(least, 0.0) : 0) + tolerance.touch};
  for (const NearPieces& pieces : near) {
    const auto is_same = [&](const Vec3& normal) {
      return is_along(normal, pieces.axis.normal, same_plane_angle);
    };
    if (pieces.axis.gap <= gaps.most && std::ranges::none_of(gaps.normals, is_same))
      gaps.normals.push_back(pieces.axis.normal);
  }
  return gaps;
}

// The pieces' gap along the plane that they touch, if there is one.
std::optional<double> gap_if_touching(const NearPieces& pieces, const TouchingGaps& gaps) {
  std::optional<double> found;
  const auto consider = [&](const Vec3& normal) {
    const double gap = separation(pieces.a, pieces.b, normal);
    if (gap >= gaps.least && gap <= gaps.most) found = std::min(found.value_or(gap), gap);
  };
  consider(pieces.axis.normal);
  std::ranges::for_each(gaps.normals, consider);
  return found;
}

}  // namespace

std::optional<Meeting> first_meeting_of_pieces(const RigidBody& a, const RigidBody& b, const Search& search) {
  const Tolerance tolerance = tolerance_of(a, b);
  const double travel = fastest_closing(a, b, search.to) * (search.to - search.from);
  const std::vector<NearPieces> near = pieces_within(a, b, search.from, travel + tolerance.touch);
  if (near.empty()) return std::nullopt;
  const TouchingGaps gaps = touching_gaps(near, tolerance, search.held);
  std::optional<Meeting> first;
  for (const NearPieces& pieces : near) {
    const std::optional<double> gap = gap_if_touching(pieces, gaps);
    const double level = gap ? std::min(*gap, 0.0) - search.sink * tolerance.size : 0;
    const Sample start{search.from, pieces.axis.normal, pieces.axis.gap, pieces.axis.gap};
    const std::optional<Meeting> meeting = advance_to_level(
        MovingPiece{a, pieces.indices[0]}, MovingPiece{b, pieces.indices[1]}, start, level, search);
    if (meeting && (!first || meeting->time < first->time)) first = meeting;
  }
  return first;
}

bool is_normal_of_a_piece(const RigidBody& a, const RigidBody& b, const Vec3& normal, double margin) {
  return std::ranges::any_of(pieces_within(a, b, 0, margin), [&](const NearPieces& pieces) {
    return MovingPiece::has_face(pieces.a, normal) || MovingPiece::has_face(pieces.b, -normal);
  });
}

}  // namespace slipcheck::solver
