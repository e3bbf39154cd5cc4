#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "reference/number/vector.hpp"

namespace slipcheck::reference {

// Pieces whose normals differ by no more than this, in radians, share a manifold.
constexpr double same_normal_angle = 1e-6;

struct Contact {
  Vector on_a, on_b;  // the surface points: on_b = on_a + gap * normal
  Vector normal;      // unit, from A to B
  Real gap;           // m, positive when apart
  // Where a level face's border gives a point under a cylinder's cap: the angle of that face around the
  // point.
  double surround = -HUGE_VAL;
};

// Where two bodies touch or soon may. A clipped face keeps all its corners, which may be up to eight.
struct Manifold {
  int a = 0, b = 0;
  std::vector<Contact> points;
  // The shapes do not fix the points and normals, so a sound engine may choose others.
  bool ambiguous = false;
  // Where two edges cross, if that is the nearest contact of boxes whose points are those of a face.
  std::optional<Contact> crossing;
  bool on_face = false;  // between pieces: the normal is that of a face
  int index = 0;         // among the manifolds of its two bodies
};

// The same contacts with A and B exchanged.
inline Manifold flipped(Manifold manifold) {
  const auto flip = [](Contact& point) {
    point = {point.on_b, point.on_a, -point.normal, point.gap, point.surround};
  };
  for (Contact& point : manifold.points) flip(point);
  if (manifold.crossing) flip(*manifold.crossing);
  return manifold;
}

}  // namespace slipcheck::reference
