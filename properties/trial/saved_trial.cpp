#include "properties/trial/saved_trial.hpp"

#include "io/case_file.hpp"
#include "slipcheck/generate.hpp"

namespace slipcheck {
namespace {

bool has_default_tolerance(const Judging& judging) {
  return judging.iteration_tolerance == Judging{}.iteration_tolerance;
}

}  // namespace

Case case_of(const Law& law, const Trial& trial, const Judging& judging, std::string about) {
  Case saved{
      .about = std::move(about), .scene = trial.scene, .law = LawReference{law.name, trial.parameters}};
  note_tolerance(saved, judging);
  return saved;
}

void note_tolerance(Case& saved, const Judging& judging) {
  if (saved.law && !has_default_tolerance(judging))
    saved.law->parameters[tolerance_key] = judging.iteration_tolerance;
}

std::string case_file_text(const Scene& scene) { return format_case({.scene = scene}); }

Trial trial_of(const Case& saved) {
  Trial trial{saved.scene, saved.law->parameters};
  trial.parameters.erase(tolerance_key);
  return trial;
}

Judging judging_for(const Case& saved, Judging asked) {
  if (saved.law && saved.law->parameters.contains(tolerance_key) && has_default_tolerance(asked))
    asked.iteration_tolerance = saved.law->parameters.at(tolerance_key);
  return asked;
}

}  // namespace slipcheck
