#pragma once

// The ranges from which every scene is drawn: masses of 10 g to 1 t, sizes of 1 cm to 10 m, steps of
// 0.5 to 20 ms, friction to 2 and restitution to 1. Where a profile has a range of its own, these draw from
// that, so that scenes fill it. They need not keep to it: the pipeline enforces it.

#include "slipcheck/draw.hpp"
#include "slipcheck/engine.hpp"

namespace slipcheck {

double draw_size(Draw& draw);
double draw_mass(Draw& draw);
double draw_step(Draw& draw);

// `size` times a factor from `low` to `high`, or from that part of it which the ranges allow.
double draw_related_size(Draw& draw, double size, double low, double high);

// The heaviest body over the lightest: `wanted`, or all that the ranges have room for.
double mass_spread(const Draw& draw, double wanted);

// A mass that leaves room for others up to `spread` times as heavy.
double draw_lightest_mass(Draw& draw, double spread, double simplest);

// m/s: the most that the ranges allow at the start, or else `usual`.
double top_speed(const Draw& draw, double usual);

// m/s: the most that draw_speed gives.
double fastest_speed(const Draw& draw, double size, double dt);

// The restitution nearest to `wanted` within the ranges; 0 for an engine without it.
double restitution_near(const Draw& draw, const EngineInfo& engine, double wanted);

// Gravity along -z, no restitution and no steps yet. The step resolves a body of this size: gravity
// moves it at most a sixteenth of that in one step.
World draw_world(Draw& draw, double size);

// In [least, 2]; `least` itself and 1 are frequent.
double draw_friction(Draw& draw, double least);

// 0 for an engine without it; 0 and 1 are frequent.
double draw_restitution(Draw& draw, const EngineInfo& engine);

// Mostly 0, and always for an engine without it.
double draw_spinning_friction(Draw& draw, const EngineInfo& engine, double size);

// Mostly 0. An engine without it gets 0, and no choice is read.
double draw_rolling_friction(Draw& draw, const EngineInfo& engine, double size);

// A speed that moves a body by at most 0.3 of its size in a step, so that no sound engine tunnels.
double draw_speed(Draw& draw, double size, double dt);

// The step nearest to `wanted` within the range, and if possible long enough to cover `travel` at 50 m/s.
double step_for(const Draw& draw, double wanted, double travel);

// A fiftieth to 0.3 of the size, for a body to move in one step; less if the ranges allow no such speed.
double draw_slow_travel(Draw& draw, double size);

// Half to ten times the size, for a body to move in one step. It lengthens the world's step if the speed
// would exceed 200 m/s, near which some engines stop, and weakens gravity to keep the fall in a step as it
// was.
double draw_fast_travel(Draw& draw, double size, World& world);

// A share of a step that is clear of the ends of up to eight substeps.
double draw_phase_between_substeps(Draw& draw);

// A unit vector in the x-y plane; the axes and diagonals are frequent.
Vec3 draw_heading(Draw& draw);

// A dynamic body at the origin: solid, hollow or with its mass spread unevenly.
Body draw_body(Draw& draw, Shape shape, double size, double mass);

// A static plane through the origin.
Body wall(const char* name, const Quat& orientation);

// The same solid as a fixed or kinematic body, which has no mass.
Body with_motion(Body body, Motion motion);

// Fixed boxes with their tops at z = 0, one between each two neighbours of `xs` and of `ys`, which both rise.
std::vector<Body> tiles_between(std::span<const double> xs, std::span<const double> ys, double thickness);

// Draws the inertia again, after a change of the body's dimensions.
void draw_inertia(Draw& draw, Body& body);

// Gives all three axes the body's largest moment.
void make_isotropic(Body& body);

// Reads and drops choices until `place` have been read.
void skip_to(Draw& draw, std::size_t place);

// The solids that appear in any of the engine's pairs.
std::vector<Shape> known_solids(const EngineInfo& engine);

// Those of them that the ranges allow a dynamic body to be.
std::vector<Shape> moving_solids(const Draw& draw, const EngineInfo& engine);

// Any solid that may move, and one of `partners` with which the engine lets it collide.
std::optional<std::array<Shape, 2>> draw_pair(Draw& draw, const EngineInfo& engine,
                                              std::initializer_list<Shape> partners);

// The engine as if it declared no pairs but these.
EngineInfo with_only_pairs(EngineInfo engine, std::initializer_list<std::array<Shape, 2>> pairs);

// The same physics from another side: turned, moved by a few sizes, and perhaps listed in reverse.
Scene draw_viewpoint(Draw& draw, Scene scene, double size);

// A scene that remembers the order in which a generator placed its bodies.
struct PlacedScene {
  Scene scene;
  std::vector<int> placement;  // by body: how many were placed before it
};

PlacedScene draw_placed_viewpoint(Draw& draw, Scene scene, double size);

}  // namespace slipcheck
