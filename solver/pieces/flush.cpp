#include "solver/pieces/flush.hpp"

#include "solver/collision/seams.hpp"

namespace slipcheck::solver {
namespace {

// A contact as one of its pieces sees it. The other is the tile.
struct TileSide {
  std::pair<int, int> owner;  // the piece's body, and its index there
  int contact = 0;
  int own = 0;  // 0 if the piece is a's

  int tile() const { return 1 - own; }
  Vec3 from_tile(const Vec3& normal) const { return own == 1 ? normal : -normal; }  // also the way back
};

// A plane on which a piece lies, and the contacts whose tiles are flush with it.
struct FlushPlane {
  const TileSide* support = nullptr;
  Vec3 outward;
  double clearance = 0;  // m: of the piece
  Few<const TileSide*> tiles;

  bool has(const TileSide& side) const { return std::ranges::count(tiles, &side) > 0; }
};

// What becomes of one contact.
struct Cover {
  const TileSide* side = nullptr;
  Vec3 outward;
  std::pair<bool, double> rank{false, -HUGE_VAL};  // whether the piece moves, and its clearance
  bool on_edge = false;                            // the tile is behind two planes that cross
};

class FlushPieces {
 public:
  FlushPieces(PieceList& list, double dt, double epsilon) : list_(list), dt_(dt), epsilon_(epsilon) {}

  void smooth(bool all_tiles) {
    list_sides(all_tiles);
    covers_.resize(list_.contacts.size());
    for (auto first = sides_.begin(); first != sides_.end();) {
      const auto end =
          std::find_if(first, sides_.end(), [&](const TileSide& side) { return side.owner != first->owner; });
      if (end - first > 1) cover_tiles({first, end});
      first = end;
    }
    // Only now, so that no finding depends on the order of the bodies.
    for (const Cover& cover : covers_) {
      if (cover.side != nullptr) remake(cover);
    }
  }

 private:
  PieceContact& contact_of(const TileSide& side) const { return list_.contacts[side.contact]; }
  const BodyPair& pair_of(const TileSide& side) const { return list_.pairs[contact_of(side).pair]; }
  const Piece& own_piece(const TileSide& side) const { return list_.piece(contact_of(side), side.own); }
  const Piece& tile_piece(const TileSide& side) const { return list_.piece(contact_of(side), side.tile()); }
  const RigidBody& own_body(const TileSide& side) const { return *pair_of(side).bodies[side.own]; }
  const RigidBody& tile_body(const TileSide& side) const { return *pair_of(side).bodies[side.tile()]; }

  // m: the gap up to which the piece lies on the tile.
  double near_of(const TileSide& side) const {
    return pair_of(side).outlook.tolerance.slop + rounding_between(own_body(side), tile_body(side), epsilon_);
  }

  bool touches(const TileSide& side) const { return contact_of(side).axis.gap <= near_of(side); }

  // m: how far the piece is from the tile, if that is more than near.
  double flight_of(const TileSide& side) const { return touches(side) ? 0 : contact_of(side).axis.gap; }

  void list_sides(bool all_tiles) {
    for (int i = 0; i < std::ssize(list_.contacts); ++i) {
      const PieceContact& contact = list_.contacts[i];
      for (const int own : {0, 1}) {
        const RigidBody& body = *list_.pairs[contact.pair].bodies[own];
        const RigidBody& tile = *list_.pairs[contact.pair].bodies[1 - own];
        const bool has_own_seams = tile.collider.shape == Shape::compound && is_bounded(body.collider.shape);
        if (has_own_seams || (body.is_dynamic() && (all_tiles || !tile.is_dynamic())))
          sides_.push_back({{body.index, contact.indices[own]}, i, own});
      }
    }
    std::ranges::sort(sides_, {}, [](const TileSide& side) { return std::pair(side.owner, side.contact); });
  }

  // `sides` are those of one piece.
  void cover_tiles(std::span<const TileSide> sides) {
    double overlap = 0;
    for (const TileSide& side : sides) overlap = std::max(overlap, -contact_of(side).axis.gap);
    planes_.clear();
    for (const TileSide& side : sides) {
      if (touches(side) || tile_body(side).collider.shape == Shape::compound)
        find_planes(side, sides, overlap);
    }
    // The side of a tile that the piece is just entering makes a plane too, but holds up nothing of its own.
    const auto is_firm = [&](const FlushPlane& plane) {
      return std::ranges::any_of(plane.tiles, [&](const TileSide* side) {
        const auto crosses = [&](const FlushPlane& other) {
          return !is_along(other.outward, plane.outward, crossing_face_angle) && other.has(*side);
        };
        return contact_of(*side).axis.gap <= flight_of(*plane.support) + near_of(*side) + 2 * overlap &&
               std::ranges::none_of(planes_, crosses);
      });
    };
    for (const FlushPlane& plane : planes_) {
      if (plane.tiles.size() < 2 || !is_firm(plane)) continue;
      for (const TileSide* side : plane.tiles) cover_by(plane, *side);
    }
  }

  // Those of the tile's faces, and that of the piece's own face if the tile touches that.
  void find_planes(const TileSide& side, std::span<const TileSide> sides, double overlap) {
    const Piece& tile = tile_piece(side);
    const Piece& piece = own_piece(side);
    const Vec3 normal = side.from_tile(contact_of(side).axis.normal);
    const auto consider = [&](const Vec3& outward) {
      const auto is_same = [&](const FlushPlane& known) {
        return is_along(known.outward, outward, same_normal_angle) && known.has(side);
      };
      if (dot(piece.position - tile.position, outward) < 0 || std::ranges::any_of(planes_, is_same)) return;
      FlushPlane plane{&side, outward, separation(tile, piece, outward)};
      // A corner that has just crossed a seam is deeper than its overlap with either tile.
      if (plane.clearance < -near_of(side) - 2 * overlap) return;
      for (const TileSide& other : sides) {
        if (&other == &side || is_flush(other, plane)) plane.tiles.push_back(&other);
      }
      // A triangle may have its face's normal only for want of another, with nothing over it.
      const bool bears = is_along(normal, outward, same_normal_angle) && !contact_of(side).points.empty();
      if (plane.tiles.size() > 1 && (bears || lies_over(side, outward))) planes_.push_back(std::move(plane));
    };
    std::ranges::for_each(tile.face_normals(), consider);
    if (touches(side) && has_face_along(piece, -normal, same_normal_angle) &&
        !has_face_along(tile, normal, parallel_face_angle))
      consider(normal);
  }

  bool is_flush(const TileSide& side, const FlushPlane& plane) const {
    const Piece& tile = tile_piece(side);
    const Piece& support = tile_piece(*plane.support);
    const RigidBody& floor = tile_body(*plane.support);
    const bool is_one_body = &floor == &tile_body(side);
    if (tile.shape == Shape::plane ||
        !(is_one_body || (own_body(side).is_dynamic() && touches(*plane.support))))
      return false;
    const double height = dot(tile.position - support.position, plane.outward) +
                          extent_along(tile, plane.outward) - extent_along(support, plane.outward);
    const double flush = pair_of(*plane.support).outlook.tolerance.slop +
                         (is_one_body ? 0 : rounding_between(floor, tile_body(side), epsilon_));
    return height >= -flush && height + dt_ * rise_speed(tile_body(side), floor, plane.outward) <= flush;
  }

  Few<ContactPoint> points_for(const TileSide& side, const Axis& axis, const Outlook& outlook,
                               double beyond) const {
    std::array<double, 2> beyond_facets{};
    beyond_facets[side.tile()] = beyond;
    return points_along(list_.piece(contact_of(side), 0), list_.piece(contact_of(side), 1), axis, outlook,
                        beyond_facets);
  }

  Axis axis_for(const TileSide& side, const Vec3& outward) const {
    return {side.from_tile(outward), separation(tile_piece(side), own_piece(side), outward)};
  }

  bool lies_over(const TileSide& side, const Vec3& outward) const {
    Outlook outlook = pair_of(side).outlook;
    outlook.margin = flight_of(side) + near_of(side);
    return !points_for(side, axis_for(side, outward), outlook, 0).empty();
  }

  void cover_by(const FlushPlane& plane, const TileSide& side) {
    // rad: a compound that lies on a floor's face may tilt by this much, and the floor's normal is the
    // better.
    constexpr double tilt = 0.05;
    const Vec3 normal = side.from_tile(contact_of(side).axis.normal);
    const bool moves = own_body(side).is_dynamic();
    if (!moves && is_along(normal, plane.outward, tilt) &&
        has_face_along(own_piece(side), -normal, same_normal_angle))
      return;
    Cover& cover = covers_[side.contact];
    const bool crosses =
        cover.side != nullptr &&
        !is_along(cover.side->from_tile(cover.outward), side.from_tile(plane.outward), crossing_face_angle);
    const std::pair rank(moves, plane.clearance);
    if (rank > cover.rank) cover = {&side, plane.outward, rank, cover.on_edge};
    cover.on_edge = cover.on_edge || crosses;
  }

  void remake(const Cover& cover) const {
    const TileSide& side = *cover.side;
    PieceContact& contact = contact_of(side);
    const std::span<const Vec3> faces = tile_piece(side).face_normals();
    const auto parallel = std::ranges::find_if(
        faces, [&](const Vec3& face) { return is_along(face, cover.outward, parallel_face_angle); });
    const Axis axis = axis_for(side, parallel != faces.end() ? *parallel : cover.outward);
    if (axis.normal == contact.axis.normal && !cover.on_edge) return;
    // A round piece that is a rounding past the tile's rim may be over neither tile.
    const bool stays = is_along(axis.normal, contact.axis.normal, same_normal_angle);
    contact.axis = axis;
    contact.points.clear();
    if (!cover.on_edge)
      contact.points = points_for(side, axis, pair_of(side).outlook,
                                  stays ? same_normal_angle * own_piece(side).radius : 0);
  }

  PieceList& list_;
  double dt_, epsilon_;
  std::vector<TileSide> sides_;
  std::vector<FlushPlane> planes_;
  std::vector<Cover> covers_;  // by contact
};

}  // namespace

void smooth_flush_pieces(PieceList& list, double dt, double epsilon, bool all_tiles) {
  if (list.contacts.size() > 1) FlushPieces(list, dt, epsilon).smooth(all_tiles);
}

}  // namespace slipcheck::solver
