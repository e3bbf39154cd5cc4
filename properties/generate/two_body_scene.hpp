#pragma once

// One body and one support while a generator arranges them: z is up and they meet at the origin.

#include "properties/generate/parts.hpp"
#include "properties/generate/solids.hpp"
#include "slipcheck/law.hpp"

namespace slipcheck {

struct TwoBodyScene {
  Scene scene;  // the support first
  // The shape that a box support takes in the end, when its extents are known; see recast_support.
  std::optional<Shape> recast{};

  Shape support_shape() const { return recast.value_or(scene.bodies[0].shape); }

  World& world() { return scene.world; }
  Body& support() { return scene.bodies[0]; }
  Body& body() { return scene.bodies[1]; }
  BodyState& start() { return body().start; }
  double size() const;
  // The acceleration with which gravity and loads press the body down.
  double pressing() const;
};

enum class Supports {
  floors,        // a static plane, or a static box or other flat top that is wide enough
  whole_floors,  // the same, but only a ball gets one of several pieces
  thick_floors,  // only the plane or the box
  any,           // for a ball, also another ball, static or free, and a free flat top
  free,          // only those that are dynamic
};

inline constexpr std::initializer_list<Shape> every_solid{Shape::sphere,   Shape::box,  Shape::capsule,
                                                          Shape::cylinder, Shape::hull, Shape::compound};

// A body of one of `shapes` at rest on a support, from the pairs that the engine has. A shape that is
// listed twice is twice as likely.
std::optional<TwoBodyScene> draw_two_body_scene(Draw& draw, const EngineInfo& engine,
                                                std::initializer_list<Shape> shapes, Supports supports);

// Sets the body's height for its present orientation.
void set_gap(TwoBodyScene& draft, double gap);

// Lays a body down at any yaw, touching or barely overlapping. One with faces becomes flat enough that
// this friction cannot tip it, and a ball's inertia becomes isotropic.
void lay_flat(Draw& draw, TwoBodyScene& draft, Footing footing = Footing::any);

// Turns a capsule, and half of all cylinders, from standing to lying along its own y axis. Tells whether it
// did.
bool sometimes_lay_on_side(Draw& draw, Body& body);

// Gives a box support the shape that was drawn for it. finish() does so itself.
void recast_support(Draw& draw, TwoBodyScene& draft);

// Adds a steady force of `acceleration` times the mass: a load if the engine has them, or else by
// tilting gravity.
void push(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft, const Vec3& acceleration);

// Sometimes replaces some or all of the weight by a load.
void vary_weight(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft);

// Sometimes sets the floor and the body moving together along the floor.
void vary_floor_motion(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft);

// Widens a box floor to hold the run, sometimes moves friction and restitution into a pair override,
// and draws a viewpoint.
Trial finish(Draw& draw, const EngineInfo& engine, TwoBodyScene draft);

}  // namespace slipcheck
