#pragma once

// The motions that several laws share. Each sets a Stage's velocities, position and step count.

#include "properties/generate/solids.hpp"
#include "properties/generate/two_body_scene.hpp"

namespace slipcheck {

// The body meets its support at `velocity` within a few steps and the run goes on for `steps_after`.
// The moment of impact is anywhere in a step, and often at zero gap or the speculative distance.
void aim(Draw& draw, TwoBodyScene& draft, const Vec3& velocity, int steps_after);

// Turns a body so that one corner, end or point of a rim is clearly the lowest.
void stand_on_corner(Draw& draw, TwoBodyScene& draft);

// An oblique impact in any attitude, often with spin, with or without gravity.
void throw_at_support(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft);

// A whole trial of that, on a floor without friction.
std::optional<Trial> draw_frictionless_throw(Draw& draw, const EngineInfo& engine);

// A ball with any slip and spin falls for a few steps or starts on the floor, then bounces and slides.
// Friction can end its slip within about twenty steps of contact.
void drop_ball(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft);

// Shortens the step if a ball's surface, gaining speed at this rate, would come to turn over half a
// radian a step. Many engines cap spin near there, which is free-flight's to report.
void resolve_rolling(TwoBodyScene& draft, double acceleration, double steps);

// A body lying flat slides without spin, and friction would stop its slip in `steps_to_stop` steps.
void slide(Draw& draw, TwoBodyScene& draft, double steps_to_stop);

// A body lying flat spins about the normal, and friction would stop a slab in `steps_to_stop` steps
// unless that needs over 0.2 rad a step.
void spin_in_place(Draw& draw, TwoBodyScene& draft, double steps_to_stop);

}  // namespace slipcheck
