#pragma once

// The narrow phase: where two shapes touch, or would touch first.

#include "solver/collision/collider.hpp"

namespace slipcheck::solver {

constexpr int max_points = 4;

struct TouchPoint {
  Vec3 arm;         // from b's centre to its surface point; a's lies `gap` back along the normal
  double gap = 0;   // m, positive when apart
  int feature = 0;  // below 2^15; names the vertex, edge or face, to find the point again in the next step
};

struct Touch {
  Vec3 normal;  // from a to b
  int count = 0;
  std::array<TouchPoint, max_points> points;

  void add_within(double margin, const TouchPoint& point) {
    if (point.gap <= margin && count < max_points) points[count++] = point;
  }
};

// Planes come first in a pair, then boxes, capsules and spheres.
constexpr int collision_rank(Shape shape) {
  return shape == Shape::plane ? 0 : shape == Shape::box ? 1 : shape == Shape::capsule ? 2 : 3;
}

// Fills `touch` with the points whose gap is at most `margin`. `a` must not rank after `b`.
void collide(const Collider& a, const Collider& b, double margin, Touch& touch);

// The pairs that have a file of their own. They add to an empty `touch`.
void collide_boxes(const Collider& a, const Collider& b, double margin, Touch& touch);
void collide_box_capsule(const Collider& box, const Collider& capsule, double margin, Touch& touch);
void collide_capsules(const Collider& a, const Collider& b, double margin, Touch& touch);

}  // namespace slipcheck::solver
