#pragma once

// The ranges from which every scene is drawn: masses of 10 g to 1 t, sizes of 1 cm to 10 m, steps of
// 0.5 to 20 ms, friction to 2 and restitution to 1.

#include "slipcheck/draw.hpp"
#include "slipcheck/engine.hpp"

namespace slipcheck {

double draw_size(Draw& draw);
double draw_mass(Draw& draw);
double draw_step(Draw& draw);

// Gravity along -z, no restitution and no steps yet. The step resolves a body of this size: gravity
// moves it at most a sixteenth of that in one step.
World draw_world(Draw& draw, double size);

// In [least, 2]; `least` itself and 1 are frequent.
double draw_friction(Draw& draw, double least);

// 0 for an engine without it; 0 and 1 are frequent.
double draw_restitution(Draw& draw, const EngineInfo& engine);

// Mostly 0, and always for an engine without it.
double draw_spinning_friction(Draw& draw, const EngineInfo& engine, double size);

// A speed that moves a body by at most 0.3 of its size in a step, so that no sound engine tunnels.
double draw_speed(Draw& draw, double size, double dt);

// A unit vector in the x-y plane; the axes and diagonals are frequent.
Vec3 draw_heading(Draw& draw);

// A dynamic body at the origin: solid, hollow or with its mass spread unevenly.
Body draw_body(Draw& draw, Shape shape, double size, double mass);

// A static plane through the origin.
Body wall(const char* name, const Quat& orientation);

// Draws the inertia again, after a change of the body's dimensions.
void draw_inertia(Draw& draw, Body& body);

// Gives all three axes the body's largest moment.
void make_isotropic(Body& body);

// The solids that appear in any of the engine's pairs.
std::vector<Shape> known_solids(const EngineInfo& engine);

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
