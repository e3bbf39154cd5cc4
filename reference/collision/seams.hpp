#pragma once

// Seams. A body that lies on a face can reach a tile behind that face's plane only through the plane, so the
// sides and edges of such a tile make no contacts with it. A tile is any piece with faces.

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "reference/collision/contact.hpp"
#include "reference/collision/hull.hpp"

namespace slipcheck::reference {

// One piece of one body.
struct Element {
  int body = 0;
  int piece = 0;

  auto operator<=>(const Element&) const = default;
};

// Works out what a body lies on when it is first asked. The solids must not change meanwhile.
class Seams {
 public:
  // A tile is behind a plane if it is so now and after `time` at the velocities `motion`.
  Seams(std::span<const Solid> solids, double time, Twist Solid::*motion);

  // The contacts of the manifold's two pieces, in place of those between their nearest features.
  Manifold smoothed(Manifold manifold, int piece_a = 0, int piece_b = 0);

  // If such a plane lies between two pieces, their gap across it.
  std::optional<double> gap_across(Element a, Element b);

  const Hull& hull(int body) const { return hulls_[body]; }

 private:
  // A face on which a body lies.
  struct Support {
    Element lying;      // that lies on the face
    Element owner;      // of the face
    Vec3 normal;        // outward
    double gap = 0;     // between the body and the face's plane
    bool rim = false;   // a round body has rolled just past the face's edge
    bool seam = false;  // another tile that is near the body is behind the plane
  };

  Hull hull(Element element) const { return hulls_[element.body].with_piece(element.piece); }
  bool is_tile(Element element) const;
  bool on_one_surface(Element a, Element b) const;
  const std::vector<Support>& supports(Element lying);
  std::vector<Support> faces_under(Element lying) const;
  std::optional<Support> lying_on(Element lying, Element owner, const Vec3& normal, double overlap) const;
  bool is_behind(Element tile, const Support& support) const;
  bool is_buried(const Support& support, const std::vector<Support>& all) const;
  std::vector<Support> planes_between(Element a, Element b);
  Manifold through_plane(Manifold manifold, Element tile, const Support& support);

  std::span<const Solid> solids_;
  double time_;
  std::vector<Hull> hulls_;
  bool may_have_seams_;
  std::map<Element, std::vector<Support>> supports_;
};

}  // namespace slipcheck::reference
