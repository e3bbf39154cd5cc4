#pragma once

// The narrow phase: where two primitives touch, or would touch first.

#include <span>

#include "solver/collision/collider.hpp"

namespace slipcheck::solver {

constexpr int max_points = 4;

struct ContactPoint {
  Vec3 arm;         // from b's centre to its surface point; a's lies `gap` back along the normal
  double gap = 0;   // m, positive when apart
  int feature = 0;  // below 2^15; names the vertex, edge or face, to find the point again in the next step
};

struct ContactSet {
  Vec3 normal;  // from a to b
  int count = 0;
  std::array<ContactPoint, max_points> points;

  void add_within(double margin, const ContactPoint& point) {
    if (point.gap <= margin && count < max_points) points[count++] = point;
  }
};

// Adds to an empty set the points whose gap is at most `margin`.
using CollideFunction = void (*)(const Collider& a, const Collider& b, double margin, ContactSet& contacts);

struct ShapePair {
  Shape a, b;
  CollideFunction collide;
};

// Every pair of primitives, each once.
std::span<const ShapePair> shape_pairs();

// All that the solver collides, by rank.
std::span<const Shape> colliding_shapes();

// In a pair, the shape of lower rank is `a`. Throws InputError for a shape that has no pairs.
int collision_rank(Shape shape);

// Fills `contacts` by the function of the two shapes. `a` must not rank after `b`, nor both be planes.
void collide(const Collider& a, const Collider& b, double margin, ContactSet& contacts);

// Fills `contacts` with the points of `b` that lie over the box's face with the normal `outward`, wherever
// the two are nearest.
void collide_on_face(const Collider& box, const Vec3& outward, const Collider& b, double margin,
                     ContactSet& contacts);

// The pairs that have a file of their own.
void collide_box_on_face(const Collider& a, const Vec3& outward, const Collider& b, double margin,
                         ContactSet& contacts);
void collide_round_on_face(const Collider& box, const Vec3& outward, const Collider& b, double margin,
                           ContactSet& contacts);
void collide_boxes(const Collider& a, const Collider& b, double margin, ContactSet& contacts);
void collide_box_capsule(const Collider& box, const Collider& capsule, double margin, ContactSet& contacts);
void collide_capsules(const Collider& a, const Collider& b, double margin, ContactSet& contacts);

}  // namespace slipcheck::solver
