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
  bool bounded;
  bool solid;   // if not, it has no mass and cannot be dynamic
  bool convex;  // a solid that is convex can be a part of a compound
  double (*volume)(const Body& body);
  // The moments about the body's axes of a uniform solid of its size and mass.
  Vec3 (*solid_inertia)(const Body& body);
  // The radius of a ball that fits inside: the largest, unless the shape's file says otherwise.
  double (*inradius)(const Body& body);
  // From side to side, along each of the body's axes.
  Vec3 (*widths)(const Body& body);
  // The greatest `unit` · x over the shape's points x, both in the body frame.
  double (*support)(const Body& body, const Vec3& unit);
};

extern const ShapeModel box_model;
extern const ShapeModel capsule_model;
extern const ShapeModel compound_model;
extern const ShapeModel cylinder_model;
extern const ShapeModel heightfield_model;
extern const ShapeModel hull_model;
extern const ShapeModel mesh_model;
extern const ShapeModel plane_model;
extern const ShapeModel sphere_model;

// For a shape that is not solid. It is never dynamic, and such a body has zero for its mass and moments.
inline double no_volume(const Body& /*body*/) { return 0; }
inline Vec3 no_inertia(const Body& /*body*/) { return {}; }

// The widths of any shape, from its support.
Vec3 widths_by_support(const Body& body);

// Whether `shape` is one of the enumerators. A program can cast any number to Shape.
bool is_known(Shape shape);

// Throws InputError unless the shape is known.
const ShapeModel& model_of(Shape shape);

// In the order of the enumeration, so a shape's value is its index.
const std::vector<Shape>& all_shapes();

// Those of all shapes, each once.
const std::vector<const SizeKey*>& all_size_keys();

}  // namespace slipcheck
