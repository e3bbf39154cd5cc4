#pragma once

// A law is data and two functions: one makes scenes, and one judges what an engine did with them.

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slipcheck/draw.hpp"
#include "slipcheck/engine.hpp"

namespace slipcheck {

// One test of a law. Saved, it is a case file whose [law] table holds the parameters.
struct Trial {
  Scene scene;
  std::map<std::string, double> parameters;

  double parameter(const std::string& name, double absent) const;
  bool operator==(const Trial&) const = default;
};

// A trial that has this parameter, and not as 0, goes only to engines with the feature `continuous`.
constexpr const char* needs_continuous = "needs_continuous";

// All that a measure may know beside the trajectories. It never learns which engine made them.
struct Judging {
  Precision precision = Precision::float32;
  // What an iterative solver may leave unconverged, as a share of the speeds in the scene.
  double iteration_tolerance = 1e-3;
  // Asks for `contact`, `cause` and `series` too, which only a report of a failure needs.
  bool describe = false;
  // The user's, if any. The suite applies its ranges and tolerances, so a measure need not.
  std::optional<Profile> profile{};
};

// A trial's worst moment. The law is broken if error > allowance.
struct Measure {
  // If not empty: why nothing could be judged, such as a scene outside the law's conditions.
  std::string undecided;

  double error = 0;      // not negative, in `unit`
  double allowance = 0;  // in `unit`
  int step = 0;          // the index of the frame that shows it
  std::string quantity;  // what was compared; a law with several checks names each differently
  std::string unit;
  double expected = 0;
  double measured = 0;

  double driver = 0;                 // the value of the input that Law::driver names
  std::vector<std::string> regimes;  // those that the trial reached, each once

  std::string contact;         // the contact at that step, in words
  std::string cause;           // a known mechanism, only if the numbers fit its formula
  std::vector<double> series;  // the quantity at each frame; NaN where it has no value
  // The fixed name of `cause`, such as "lever-arm/midpoint". Failing trials are grouped by it, or without
  // one by `quantity`, so neither may hold a measured number.
  std::string mechanism;

  // The size of the effect that the law looks at, in `unit`, such as the speed that friction should have
  // taken. Reports give the error as a percentage of it. If it is 0, the size of `expected` stands in.
  double effect = 0;

  double ratio() const { return error == 0 ? 0 : error / allowance; }
};

// Builds a trial from the shapes and features that the engine declares, or nothing if they cannot
// express the law.
using Generator = std::function<std::optional<Trial>(Draw& draw, const EngineInfo& engine)>;

struct Law {
  std::string name;
  std::string statement;
  std::string conditions;
  std::string allowance;  // its formula and reason
  std::string driver;     // the input that drives the error, with its unit
  // Judged trials must reach them all, or the law is undecided. A profile's ranges may rule out any but the
  // first.
  std::vector<std::string> regimes;

  Generator generate;

  // Gets one finite, whole trajectory per scene. It checks the law's conditions itself, because
  // shrinking and users both hand it scenes that `generate` never made.
  std::function<Measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging)>
      measure;

  // Optional, for laws that compare runs: the scenes to simulate, the trial's own first.
  std::function<std::vector<Scene>(const Trial& trial, const Judging& judging)> scenes;
  // Optional: a wider generator, which the fuzzer uses beside `generate`.
  Generator explore;
  // The names of the parameters that a trial may carry.
  std::vector<std::string> parameters;
  // Whether to ask for contact impulses from engines that report them.
  bool wants_contacts = false;
  // Raise it when the measure comes to give other ratios for the same runs. Baselines then compare the law by
  // their bands, and do not take the difference for a change in the engine.
  int revision = 1;
  // For a law with long runs: each of its trials counts as this many of those that a run is asked for.
  int cost = 1;
  // Optional: what a user sees when the law is broken, as a title: "A resting body creeps".
  std::string symptom{};
  // Optional: the shapes that the law is about. A pass names those that the engine lacks.
  std::vector<Shape> shapes{};
};

// The built-in laws, then the registered ones.
const std::vector<Law>& all_laws();

// Throws InputError, with a suggestion, for an unknown name.
const Law& find_law(std::string_view name);

// Adds a law of your own, before any is run. Throws InputError if it is incomplete or its name is taken.
void register_law(Law law);

}  // namespace slipcheck
