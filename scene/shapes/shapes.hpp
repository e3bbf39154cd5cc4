#pragma once

// What the model knows of each shape. To add one, give it an enumerator of Shape, a file in this folder
// and a line in the table of shapes.cpp. Every switch that lacks it is then a compile error.

#include <span>
#include <vector>

#include "slipcheck/scene.hpp"

namespace slipcheck {

// A member of Body that sizes a shape: one length, or one along each of the body's axes. In a valid
// scene every length is positive.
struct SizeKey {
  const char* name;  // in case files and the protocol
  double Body::*length = nullptr;
  Vec3 Body::*lengths = nullptr;  // set in place of `length`
};

inline constexpr SizeKey radius_key{.name = "radius", .length = &Body::radius};
inline constexpr SizeKey half_length_key{.name = "half_length", .length = &Body::half_length};
inline constexpr SizeKey half_extents_key{.name = "half_extents", .lengths = &Body::half_extents};

struct ShapeModel {
  const char* name;  // in case files and the protocol
  std::span<const SizeKey* const> size_keys;
  bool bounded;  // if not, it has no mass and cannot be dynamic
  // The principal moments of a uniform solid of the body's size and mass.
  Vec3 (*solid_inertia)(const Body& body);
  // The radius of the largest ball that fits inside.
  double (*inradius)(const Body& body);
  // From side to side, along each of the body's axes.
  Vec3 (*widths)(const Body& body);
};

extern const ShapeModel box_model;
extern const ShapeModel capsule_model;
extern const ShapeModel plane_model;
extern const ShapeModel sphere_model;

// Whether `shape` is one of the enumerators. A program can cast any number to Shape.
bool is_known(Shape shape);

// Throws InputError unless the shape is known.
const ShapeModel& model_of(Shape shape);

// In the order of the enumeration, so a shape's value is its index.
const std::vector<Shape>& all_shapes();

// Those of all shapes, each once.
const std::vector<const SizeKey*>& all_size_keys();

}  // namespace slipcheck
