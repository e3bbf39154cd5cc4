#pragma once

// The friction and restitution that act, beside those that a scene gives.

#include "properties/findings/probe_rig.hpp"
#include "scene/materials.hpp"

namespace slipcheck::findings {

// A probe of friction or of restitution.
struct CoefficientProbe {
  const Coefficient& coefficient;
  const char* symbol;
  std::vector<Setup> (*setups)();                       // unlike in value, size, mass and step
  double (*acting)(ProbeRig& rig, const Scene& scene);  // the value that the engine's run shows
};

extern const CoefficientProbe friction_probe;
extern const CoefficientProbe restitution_probe;

// What becomes of a pair's value when the engine combines it with itself, or with a default.
struct Distortion {
  const char* formula;  // with {0} for the symbol
  double (*of)(double given);
  // Further from 1, a scale would pass off a mean with another default, or a sum, as this formula.
  double most_scale_error = 0.1;
};

// acting = scale × distortion(given), on every setup.
struct CoefficientFit {
  double scale = 1;
  const Distortion* distortion = nullptr;

  bool is_scaled() const;
};

std::optional<CoefficientFit> fit_coefficient(ProbeRig& rig, const CoefficientProbe& probe);

// Whether the value that acts is zero on every setup.
bool is_absent(ProbeRig& rig, const CoefficientProbe& probe);

// The speed with which a body leaves the floor; 0 if it does not.
double rebound_of(ProbeRig& rig, const Scene& scene, int body = 1);

// A body that meets the floor head on, at the start of its first step.
Setup bouncing(double speed, double restitution);

}  // namespace slipcheck::findings
