// Mirror symmetry: mechanics has no handedness. The twin is the scene reflected by M, which negates the
// coordinate `axis` (0, 1 or 2 for x, y or z). At every step its states, marked with a prime, must be
//
//   x' = M x,    v' = M v,    ω' = −M ω.
//
// Spins and torques get the extra sign because they are axial vectors.
//
// measure/twins.hpp derives the allowance, and says where the comparison ends.

#include "properties/generate/unique_solution_scene.hpp"
#include "properties/measure/twins.hpp"

namespace slipcheck::laws::mirror {
namespace {

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Trial> trial = draw_unique_solution_trial(draw, engine);
  if (trial) trial->parameters["axis"] = draw.index(3);
  return trial;
}

// The mirror in y or z is the one in x and a half turn about the third axis.
Twin twin(const Trial& trial) {
  const double axis = trial.parameter("axis", 0);
  const Quat half_turn = axis == 1 ? Quat{0, 0, 0, 1} : axis == 2 ? Quat{0, 0, 1, 0} : Quat{};
  return transformed_twin(trial.scene, {.mirror = true, .turn = half_turn});
}

}  // namespace

Law law() {
  return with_twin({.name = "mirror",
                    .statement = "reflecting the whole scene reflects the result",
                    .driver = "mirrored axis (0 for x)",
                    .generate = generate,
                    .parameters = {"axis"},
                    .symptom = "A mirrored scene does not give the mirrored result"},
                   twin);
}

}  // namespace slipcheck::laws::mirror
