#pragma once

// Seams. A body that lies on a face can reach a box behind that face's plane only through the plane, so the
// sides and edges of such a box make no contacts with it.

#include <optional>
#include <span>
#include <vector>

#include "reference/collision/contact.hpp"
#include "reference/collision/hull.hpp"

namespace slipcheck::reference {

// Works out what a body lies on when it is first asked. The solids must not change meanwhile.
class Seams {
 public:
  // A box is behind a plane if it is so now and after `time` at the velocities `motion`.
  Seams(std::span<const Solid> solids, double time, Twist Solid::*motion);

  // The contacts of the manifold's two bodies, in place of those between their nearest features.
  Manifold smoothed(Manifold manifold);

  // If such a plane lies between two bodies, their gap across it.
  std::optional<double> gap_across(int a, int b);

  const Hull& hull(int body) const { return hulls_[body]; }

 private:
  // A face on which a body lies.
  struct Support {
    int body = 0;       // that lies on the face
    int owner = 0;      // of the face
    Vec3 normal;        // outward
    double gap = 0;     // between the body and the face's plane
    bool rim = false;   // a round body has rolled just past the face's edge
    bool seam = false;  // another box that is near the body is behind the plane
  };

  const std::vector<Support>& supports(int body);
  std::vector<Support> faces_under(int body) const;
  std::optional<Support> lying_on(int body, int owner, const Vec3& normal, double overlap) const;
  bool is_behind(int box, const Support& support) const;
  bool is_buried(const Support& support, const std::vector<Support>& all) const;
  std::vector<Support> planes_between(int a, int b);
  Manifold through_plane(Manifold manifold, const Support& support);

  std::span<const Solid> solids_;
  double time_;
  std::vector<Hull> hulls_;
  std::vector<std::optional<std::vector<Support>>> supports_;
};

}  // namespace slipcheck::reference
