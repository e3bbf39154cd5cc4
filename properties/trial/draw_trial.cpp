#include "properties/trial/draw_trial.hpp"

#include <algorithm>
#include <map>

#include "properties/measure/fit_to_ranges.hpp"
#include "scene/profile.hpp"
#include "scene/ranges.hpp"
#include "scene/validate.hpp"

namespace slipcheck {
namespace {

// Chosen: a law of which one scene in ten fits loses 3 % of its trials, and one that never fits stays cheap.
constexpr int most_tapes = 32;

// It depends on every choice, so that each mutation of a tape leads to another.
Tape next_tape(const Tape& tape) {
  std::uint64_t seed = 0;
  for (const std::uint32_t choice : tape) seed = 31 * seed + choice;
  return random_tape(seed, "again", 0);
}

// Twins are made for float32, whose controls differ most, so that every engine gets the same trials. What is
// wrong with a trial in other ways is for the pipeline's later stages to report.
std::optional<std::string> fit_trial(const Law& law, Trial& trial, const std::optional<Profile>& profile) {
  if (find_fault(trial.scene)) return std::nullopt;
  trial.scene = nearest_to_ranges(std::move(trial.scene), ranges_of(profile));
  if (auto key = key_out_of_range(trial.scene, ranges_of(profile))) return key;
  try {
    return law.scenes ? key_out_of_range(law.scenes(trial, {.profile = profile}), ranges_of(profile))
                      : std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

void draw_trial_once(const Law& law, const EngineInfo& engine, const std::optional<Profile>& profile,
                     TrialRecord& record) {
  const Generator& generate = record.recipe.explore && law.explore ? law.explore : law.generate;
  Draw draw(record.recipe.tape, ranges_of(profile));
  record.trial = generate(draw, engine);
  record.choices_used = std::min(draw.used(), record.recipe.tape.size());
  record.key_out_of_range.clear();
  if (ranges_of(profile) == SceneRanges{}) return;
  if (record.trial) {
    record.key_out_of_range = fit_trial(law, *record.trial, profile).value_or("");
    if (!record.key_out_of_range.empty()) record.trial.reset();
  } else if (Draw unbounded(record.recipe.tape); generate(unbounded, engine)) {
    // It is not the engine that lacks something. A built-in generator gives up only for want of a shape.
    record.key_out_of_range = ranges_of(profile).shapes.empty() ? "ranges" : "shapes";
  }
}

void draw_trial(const Law& law, const EngineInfo& engine, const std::optional<Profile>& profile,
                TrialRecord& record) {
  draw_trial_once(law, engine, profile, record);
  if (record.key_out_of_range.empty()) return;
  std::map<std::string, int> misses{{record.key_out_of_range, 1}};
  for (int tapes = 1; tapes < most_tapes; ++tapes) {
    record.recipe.tape = next_tape(record.recipe.tape);
    draw_trial_once(law, engine, profile, record);
    if (record.trial) return;
    if (!record.key_out_of_range.empty()) ++misses[record.key_out_of_range];
  }
  record.key_out_of_range =
      std::ranges::max_element(misses, {}, [](const auto& miss) { return miss.second; })->first;
}

std::optional<std::string> key_out_of_range(std::span<const Scene> scenes, const SceneRanges& ranges) {
  if (scenes.empty() || ranges == SceneRanges{}) return std::nullopt;
  if (auto key = key_out_of_range(scenes.front(), ranges)) return key;
  for (const Scene& twin : scenes.subspan(1)) {
    if (auto key = twin_key_out_of_range(twin, scenes.front(), ranges)) return key;
  }
  return std::nullopt;
}

Judging without_ranges(Judging judging) {
  if (judging.profile) judging.profile->ranges = {};
  return judging;
}

}  // namespace slipcheck
