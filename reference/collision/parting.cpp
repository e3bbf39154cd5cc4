// No direction gives too large a gap, so any may be tried. The faces come first. After them, a feature is
// left out if some point of the other piece is too far behind all of its normals for one of them to do
// better.

#include "reference/collision/parting.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>
#include <vector>

namespace slipcheck::reference {
namespace {

// Of the tests that a direction is among a feature's normals. They only save work, so it is generous.
constexpr double cone_slack = 1e-4;

// An edge, and the unit directions across it that lead into its faces; zero if it has none.
struct Wedge {
  int edge = 0;
  Vec3 point, along;
  std::array<Vec3, 2> into;

  bool has_normal(const Vec3& unit) const {
    return dot(unit, into[0]) <= cone_slack && dot(unit, into[1]) <= cone_slack;
  }
};

// A piece in double, with the same members as Posed, and those of its features that may give the best
// direction.
struct Placed {
  const Hull& hull;
  const Piece& piece;
  Vec3 origin;  // of the body, from that of A
  std::vector<Wedge> wedges{};
  std::vector<int> corners{}, caps{};

  Vec3 at(const Vec3& local) const { return origin + hull.to_world(local); }
  Vec3 corner(int index) const { return at(piece.corners[index]); }
  Vec3 normal(int face) const { return hull.to_world(piece.normals[face]); }
  Vec3 local_along(int edge) const {
    const Wiring::Edge& ends = piece.wiring->edges[edge];
    return direction(piece.corners[ends.to] - piece.corners[ends.from]);
  }
  Vec3 along(int edge) const { return hull.to_world(local_along(edge)); }
  Rim<Vec3> rim(int cap) const { return {corner(cap), normal(cap), piece.rim}; }
  Vec3 top_point(const Vec3& unit) const { return at(piece.top_point(hull.to_body(unit))); }

  // Whether no edge rises from the corner along `local`, which is in the body frame.
  bool is_peak(int index, const Vec3& local) const {
    return std::ranges::all_of(piece.wiring->edges_at[index], [&](int edge) {
      const Wiring::Edge& ends = piece.wiring->edges[edge];
      const Vec3 away = piece.corners[ends.from + ends.to - index] - piece.corners[index];
      const double rise = dot(away, local);
      return rise <= 0 || rise * rise <= cone_slack * cone_slack * dot(away, away) * dot(local, local);
    });
  }
};

// From the first feature's piece to the second's. Across two edges it may also be the reverse.
template <class Form>
auto direction_of(const Parting& parting, const Form& one, const Form& other) {
  using V = decltype(one.corner(0));
  const auto start_of = [](const Form& form, int edge) {
    return form.corner(form.piece.wiring->edges[edge].from);
  };
  const int first = parting.first, second = parting.second;
  switch (parting.features) {
    case Features::face:
      return one.normal(first);
    case Features::edges: {
      const V along = one.along(first);
      return unit_along(cross(along, part_across(other.along(second), along)));
    }
    case Features::corners: {
      const V offset = other.corner(second) - one.corner(first);
      return is_zero(dot(offset, offset)) ? V{0, 0, 1} : unit_along(offset);
    }
    case Features::edge_corner:
      return unit_across(other.corner(second) - start_of(one, first), one.along(first));
    case Features::rim_corner:
      return unit_along(rim_to_point(one.rim(first), other.corner(second)));
    case Features::rim_edge:
      return unit_along(rim_to_line(one.rim(first), start_of(other, second), other.along(second)));
    case Features::rims:
      break;
  }
  // The best direction is across the second rim's tangent, which therefore stands for it.
  const Rim<V> rim = one.rim(first), far = other.rim(second);
  V radial;
  if constexpr (std::is_same_v<V, Vector>) {
    radial = refine_radial(far, rim, parting.radial);
  } else {
    radial = parting.radial;
  }
  return unit_along(rim_to_line(rim, far.centre + far.radius * radial, cross(far.outward, radial)));
}

// Between the two cores.
class PartingSearch {
 public:
  PartingSearch(const Hull& a, const Hull& b)
      : sides_{Placed{a, *a.piece, {}}, Placed{b, *b.piece, b.centre - a.centre}} {
    // A round piece would be off a face by the root of the tie, so for it a warped face gets no favour.
    const double warp = a.piece->is_round() || b.piece->is_round() ? 0 : a.piece->warp + b.piece->warp;
    tie_ = warp + 8 * std::numeric_limits<double>::epsilon() *
                      (norm(a.centre) + norm(b.centre) + a.piece->arm + b.piece->arm);
  }

  Parting run(double enough) {
    for (const bool from_b : {false, true}) {
      if (!sides_[from_b ? 0 : 1].piece.plane) try_faces(from_b);
      if (sides_[from_b ? 1 : 0].piece.plane || best_.gap > enough) return best_;
    }
    for (const bool from_b : {false, true}) select_features(from_b);
    try_edges();
    for (const bool from_b : {false, true}) try_edges_and_corners(from_b);
    try_corners();
    for (const bool from_b : {false, true}) try_rims(from_b);
    try_two_rims();
    return best_;
  }

 private:
  Placed& owner(bool from_b) { return sides_[from_b ? 1 : 0]; }
  Placed& other(bool from_b) { return sides_[from_b ? 0 : 1]; }
  bool improves(double gap) const { return gap > best_.gap + tie_; }

  void keep_if_better(Parting parting, const Vec3& unit, double gap) {
    if (!improves(gap)) return;
    parting.normal = parting.from_b ? -unit : unit;
    parting.gap = gap;
    best_ = parting;
  }

  void measure(const Parting& parting, const Vec3& unit) {
    if (unit == Vec3{}) return;
    const Vec3 between = other(parting.from_b).top_point(-unit) - owner(parting.from_b).top_point(unit);
    keep_if_better(parting, unit, dot(unit, between));
  }

  Vec3 direction_for(const Parting& parting) {
    return direction_of(parting, owner(parting.from_b), other(parting.from_b));
  }

  void try_faces(bool from_b) {
    const Placed &own = owner(from_b), &far = other(from_b);
    const Piece& piece = own.piece;
    const auto in_own_frame = [&](const Vec3& point) { return own.hull.to_body(point - own.origin); };
    Vec3 witness = in_own_frame(far.at(far.piece.centre));
    const auto try_face = [&](int face) {
      const Vec3& normal = piece.normals[face];
      const Vec3& on_face = piece.corners[piece.wiring->faces.empty() ? face : piece.wiring->faces[face][0]];
      if (!improves(dot(normal, witness - on_face))) return;
      const Vec3 unit = own.normal(face);
      const Vec3 lowest = in_own_frame(far.top_point(-unit));
      double gap = dot(normal, lowest - on_face);
      if (!piece.wiring->faces.empty()) {
        for (const int corner : piece.wiring->faces[face])
          gap = std::min(gap, dot(normal, lowest - piece.corners[corner]));
      }
      if (improves(gap)) witness = lowest;
      keep_if_better({Features::face, from_b, face}, unit, gap);
    };
    if (piece.normals.empty()) return;
    try_face(piece.face_towards(witness - piece.centre));
    for (int face = 0; face < std::ssize(piece.normals); ++face) try_face(face);
  }

  // Whether some normal of the edge has `point` in front by more than the best gap. In the body frame.
  bool edge_sees(const Piece& piece, const Wiring::Edge& edge, const Vec3& point) const {
    const Vec3 offset = point - piece.corners[edge.from];
    const Vec3 span = piece.corners[edge.to] - piece.corners[edge.from];
    const Vec3 &left = piece.normals[edge.faces[0]], &right = piece.normals[edge.faces[1]];
    if (improves(std::max(dot(left, offset), dot(right, offset)))) return true;
    const Vec3 across = cross(span, offset);
    return dot(left, across) <= 0 && dot(right, across) >= 0 && improves(norm(across) / norm(span));
  }

  // The same for the normals of a rim, which run from the cap's to the side's.
  bool rim_sees(const Piece& piece, int cap, const Vec3& point) const {
    const Vec3 offset = point - piece.corners[cap];
    const double above = dot(offset, piece.normals[cap]);
    const double aside = norm(cross(offset, piece.normals[cap])) - piece.rim;
    return improves(above > 0 && aside > 0 ? std::hypot(above, aside) : std::max(above, aside));
  }

  void select_features(bool from_b) {
    Placed& own = owner(from_b);
    const Placed& far = other(from_b);
    const Piece& piece = own.piece;
    const auto in_own_frame = [&](const Vec3& point) { return own.hull.to_body(point - own.origin); };
    const std::array points{in_own_frame(far.top_point(from_b ? best_.normal : -best_.normal)),
                            in_own_frame(far.at(far.piece.centre))};
    // Whether one of a corner's edges sees each point.
    std::vector<std::array<bool, 2>> beside(piece.corners.size());
    for (int index = 0; index < std::ssize(piece.wiring->edges); ++index) {
      const Wiring::Edge& edge = piece.wiring->edges[index];
      const bool has_faces = edge.faces[1] >= 0;
      int seen = 0;
      for (int i = 0; i < 2; ++i) {
        if (has_faces && !edge_sees(piece, edge, points[i])) continue;
        beside[edge.from][i] = beside[edge.to][i] = true;
        ++seen;
      }
      if (seen < 2) continue;
      Wedge& wedge = own.wedges.emplace_back(Wedge{index, own.corner(edge.from), own.along(index)});
      if (has_faces)
        wedge.into = {cross(own.normal(edge.faces[0]), wedge.along),
                      cross(wedge.along, own.normal(edge.faces[1]))};
    }
    for (int index = 0; index < std::ssize(piece.corners); ++index) {
      const auto sees = [&](int i) {
        return beside[index][i] || own.is_peak(index, points[i] - piece.corners[index]);
      };
      if (sees(0) && sees(1)) own.corners.push_back(index);
      if (piece.rim > 0 && rim_sees(piece, index, points[0]) && rim_sees(piece, index, points[1]))
        own.caps.push_back(index);
    }
  }

  void try_edges() {
    for (const Wedge& a : sides_[0].wedges) {
      for (const Wedge& b : sides_[1].wedges) {
        const Vec3 across = cross(a.along, part_across(b.along, a.along));
        if (dot(across, across) < 1e-28) continue;
        const Vec3 line = direction(across);
        for (const Vec3& unit : {line, -line}) {
          if (a.has_normal(unit) && b.has_normal(-unit) && improves(dot(unit, b.point - a.point)))
            measure({Features::edges, false, a.edge, b.edge}, unit);
        }
      }
    }
  }

  void try_edges_and_corners(bool from_b) {
    const Placed& far = other(from_b);
    for (const int corner : far.corners) {
      const Vec3 point = far.corner(corner);
      for (const Wedge& wedge : owner(from_b).wedges) {
        const Vec3 unit = unit_across(point - wedge.point, wedge.along);
        if (wedge.has_normal(unit) && far.is_peak(corner, far.hull.to_body(-unit)))
          measure({Features::edge_corner, from_b, wedge.edge, corner}, unit);
      }
    }
  }

  void try_corners() {
    const auto& [a, b] = sides_;
    if (a.piece.rim > 0 || b.piece.rim > 0) return;
    for (const int first : a.corners) {
      for (const int second : b.corners) {
        const Parting parting{Features::corners, false, first, second};
        const Vec3 offset = b.corner(second) - a.corner(first);
        if (a.is_peak(first, a.hull.to_body(offset)) && b.is_peak(second, b.hull.to_body(-offset)))
          measure(parting, direction_for(parting));
      }
    }
  }

  void try_rims(bool from_b) {
    const Placed& far = other(from_b);
    for (const int cap : owner(from_b).caps) {
      for (const Wedge& wedge : far.wedges) {
        const Parting parting{Features::rim_edge, from_b, cap, wedge.edge};
        const Vec3 unit = direction_for(parting);
        if (wedge.has_normal(-unit)) measure(parting, unit);
      }
      if (far.piece.rim > 0) continue;
      for (const int corner : far.corners) {
        const Parting parting{Features::rim_corner, from_b, cap, corner};
        const Vec3 unit = direction_for(parting);
        if (far.is_peak(corner, far.hull.to_body(-unit))) measure(parting, unit);
      }
    }
  }

  void try_two_rims() {
    const auto& [a, b] = sides_;
    for (const int first : a.caps) {
      for (const int second : b.caps) {
        for (const Vec3& radial : nearest_radials(b.rim(second), a.rim(first))) {
          const Parting parting{Features::rims, false, first, second, radial};
          measure(parting, direction_for(parting));
        }
      }
    }
  }

  std::array<Placed, 2> sides_;
  double tie_ = 0;  // m
  Parting best_;
};

}  // namespace

Parting parting_of(const Hull& a, const Hull& b, double enough) {
  const double radii = a.piece->radius + b.piece->radius;
  Parting parting = PartingSearch(a, b).run(enough + radii);
  parting.gap -= radii;
  return parting;
}

Vector exact_normal(const Parting& parting, const Posed& a, const Posed& b) {
  Vector normal = parting.from_b ? direction_of(parting, b, a) : direction_of(parting, a, b);
  if (dot(rounded(normal), parting.normal) < 0) normal = -normal;
  // Features that coincide to rounding fix no direction, and then the one that was measured stands.
  return norm(rounded(normal) - parting.normal) <= 1e-9 ? normal : unit_along(exact(parting.normal));
}

}  // namespace slipcheck::reference
