#pragma once

// The terms from which every law builds its allowance. docs/laws.md explains the three classes.

#include "slipcheck/law.hpp"

namespace slipcheck {

// The relative spacing of the engine's numbers. For float64 it is 2^-43, not 2^-52: the laws compute
// in double too, and ten spare bits keep their own rounding out of the verdict.
double epsilon(Precision precision);

// What rounding may do to a value whose terms have size `scale`: 16 ε for each step, which covers the
// few hundred independently rounded updates of a sweep, and three times that for converting the scene
// on its way in and the states on their way out.
double rounding(const Judging& judging, double scale, int steps = 1);

// The exact class for one contact step. Once a float solver's updates are below its rounding they can
// all err the same way, by about ε / 3 a sweep, so 256 ε covers some 750 sweeps. A solver that iterates on
// velocities, not on impulses, meets such laws only at convergence, and Newton's method leaves the square
// of the iteration tolerance.
inline double exact_in_contact(const Judging& judging, double scale) {
  return (256 * epsilon(judging.precision) + judging.iteration_tolerance * judging.iteration_tolerance) *
         scale;
}

// The sizes of the terms in a run.
struct Magnitudes {
  double reach = 0;         // m: the largest coordinate, which sets the rounding of gaps and lever arms
  double size = 0;          // m: the smallest radius or half extent of a dynamic body
  double speed = 0;         // m/s: of any point of any body, plus what one step's forces add
  double acceleration = 0;  // m/s²: the most that gravity and loads give any point of a body
};

Magnitudes magnitudes(const Scene& scene, const Trajectory& run);

// The speed whose rounding a contact sees. A solver divides a gap by the step, so the rounding of
// positions becomes speed.
inline double contact_speed_scale(const Magnitudes& sizes, double dt) {
  return sizes.speed + sizes.reach / dt;
}

// How far a contact step may move a body's angular momentum without any torque. The gyroscopic torque
// ω × I ω may act before, after or during the solve, and the inertia may be taken at either end of the
// step. It is zero for isotropic inertia.
double tumbling_slack(const Body& body, const BodyState& before, const BodyState& after, double dt);

}  // namespace slipcheck
