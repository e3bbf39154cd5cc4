#pragma once

// The two built-in solvers, as engines and one step at a time.

#include <memory>
#include <string>

#include "slipcheck/engine.hpp"
#include "slipcheck/model.hpp"

namespace slipcheck {

// How the float solver solves its model.
struct SolverOptions {
  int iterations = 0;  // sweeps a step; 0 sweeps until converged
  Precision precision = Precision::float32;
  bool warm_start = true;
  std::string simd = "auto";  // or a Highway target such as "scalar"
  int threads = 1;
};

class Simulation {
 public:
  virtual ~Simulation() = default;

  // Advances by the scene's dt and returns the unit-free residual of the contact law. The reference
  // returns its certificate, or infinity if it has none.
  virtual double step() = 0;

  virtual Frame states() const = 0;

  // Applies from the next step on, and drops the warm-start cache.
  virtual void set_model(const ContactModel& model) = 0;
};

std::unique_ptr<Engine> make_float_engine(const ContactModel& model = {}, const SolverOptions& options = {});
std::unique_ptr<Simulation> make_float_simulation(const Scene& scene, const ContactModel& model = {},
                                                  const SolverOptions& options = {});

std::unique_ptr<Engine> make_reference_engine(const ContactModel& model = {});
std::unique_ptr<Simulation> make_reference_simulation(const Scene& scene, const ContactModel& model = {});

}  // namespace slipcheck
