#pragma once

// What the studies share: the engine under study, and the parts of their scenes.

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "accuracy/studies/studies.hpp"

namespace slipcheck::studies {

// Ends a study. The message says why it has nothing to show.
class NoData : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Ends all studies, since each further scene might cost a whole timeout.
class EngineFailed : public NoData {
 public:
  using NoData::NoData;
};

inline constexpr double gravity = 9.81;      // m/s², the default of a World
inline constexpr double millimetres = 1000;  // in a metre

// A whole, finite trajectory, or else NoData.
Trajectory simulate(Engine& engine, const Scene& scene);

// Uniform solids that rest on the floor at the origin. The slab is flat enough never to tip.
Body ball(double radius = 0.1, double mass = 1);
Body box(const Vec3& half_extents, double mass);
Body slab();

struct TestRig {
  const ConfiguredEngine& configured;
  std::unique_ptr<Engine> engine;
  EngineInfo info;

  // Body 1 is `body`, and body 0 a floor at z = 0: a plane if the engine has one, or else a wide box.
  // The step is 5 ms and the friction 0.5.
  Scene on_floor(const Body& body, int steps) const;

  // `count` cubes of 0.25 m and 1 kg, or balls if the engine cannot stack cubes. The top one has `top_mass`.
  Scene stack(int count, double top_mass, int steps) const;

  // The engine with one of its own options set, or null if it has no such option.
  std::unique_ptr<Engine> variant(const std::string& key, double value) const;

  bool is_reference() const { return configured.model && !configured.options; }

  // The spacing of the engine's numbers around `value`.
  double ulp(double value) const;
};

// A number for a finding, in two digits: "0.31", "140", "2.5e-7".
std::string rough(double value);

// Each of these first describes its studies, so that they keep their titles after NoData, and then
// measures them. It leaves them empty if they do not apply to the engine.
void friction_by_heading(const TestRig& rig, std::vector<Study>& studies);
void rolling_against_gap(const TestRig& rig, std::vector<Study>& studies);
void rise_against_speed(const TestRig& rig, std::vector<Study>& studies);
void hop_against_creep(const TestRig& rig, std::vector<Study>& studies);
void error_against_step(const TestRig& rig, std::vector<Study>& studies);
void error_against_iterations(const TestRig& rig, std::vector<Study>& studies);
void error_budgets(const TestRig& rig, std::vector<Study>& studies);
void error_in_ulps(const TestRig& rig, std::vector<Study>& studies);
void error_over_time(const TestRig& rig, std::vector<Study>& studies);

// How far, in mm, a slab launched along the floor at `speed` ever rises.
double rise_of_slab(const TestRig& rig, Engine& engine, double speed);

}  // namespace slipcheck::studies
