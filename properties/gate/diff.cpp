#include "properties/gate/diff.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "properties/baseline/precedent.hpp"
#include "properties/result/band.hpp"
#include "properties/result/coverage.hpp"
#include "properties/result/verdict.hpp"
#include "scene/materials.hpp"

namespace slipcheck {
namespace {

void set_precedent(Result& result, const Result& old, bool fails_a_law) {
  result.earlier = Earlier{old.verdict, old.tally.ratios.worst};
  result.precedent = {.was_judged = is_decided(old.verdict),
                      .same_trials = old.kind == Kind::law || old.tally.judged > 0,
                      .has_known_faults = fails_a_law,
                      .is_old_engine = true,
                      .marks = old.tally.marks};
  if (old.tally.failed > 0) {
    // A law needs no band, since all its trials are paired.
    result.baseline = old.kind == Kind::law ? KnownFailure{} : fit_band(old, true);
    result.baseline->reason = "the old engine fails it too";
  }
}

// Why the old engine's run gives too little to compare with.
std::vector<std::string> gaps_of_old(const Record& old) {
  std::vector<std::string> gaps = coverage_gaps(old, old.engines[0]);
  const auto is_judged = [](const Result& result) { return result.tally.judged > 0; };
  const auto has_erred = [](const Result& result) { return result.tally.errors.count > result.tally.judged; };
  const auto erred = std::find_if(old.results.begin(), old.results.end(), has_erred);
  if (erred != old.results.end()) gaps.push_back("it erred on " + erred->name + ": " + erred->note);
  if (gaps.empty() && std::none_of(old.results.begin(), old.results.end(), is_judged))
    gaps.emplace_back("none of its trials was judged");
  return gaps;
}

// Each engine obeys `materials` by its own rule, so no trial would show that the rule has changed.
void note_changed_rules(const EngineInfo& old, EngineRecord& engine) {
  for (const Coefficient& coefficient : coefficients) {
    const std::optional<CombineRule>& before = old.*coefficient.engine_rule;
    const std::optional<CombineRule>& now = engine.info.*coefficient.engine_rule;
    if (!before || !now || before == now) continue;
    engine.remarks.push_back(
        fmt::format("the old engine combines {} by {}, and this one by {}; each is held to its own rule",
                    coefficient.name, name_of(*before), name_of(*now)));
  }
}

}  // namespace

FailingTrials run_diff(GatePlan plan, const EngineUnderTest& old_engine, const EngineUnderTest& new_engine,
                       Settings settings, Record& record) {
  const auto half = record.results.begin() + std::ssize(record.results) / 2;
  Record old{
      .runs = record.runs, .engines = {record.engines.front()}, .results = {record.results.begin(), half}};
  record.results.erase(record.results.begin(), half);
  record.engines.erase(record.engines.begin());
  EngineRecord& engine = record.engines.front();
  narrow(engine, old_engine.info.pairs, old_engine.info.features);
  note_changed_rules(old_engine.info, engine);

  // Only the pairs and features are shared. Each engine is judged at its own precision.
  EngineInfo shared = old_engine.info;
  shared.pairs = engine.info.pairs;
  shared.features = engine.info.features;
  const EngineUnderTest narrowed_old = declaring(old_engine, shared);
  Settings unreported = settings;
  unreported.reference = {};
  plan.shrink = Shrink::nothing;
  run_gate(plan, narrowed_old, unreported, old.results);
  record.runs[0].old_engine = old_engine.spec;
  if (!settings.stopped()) engine.old_engine_gaps = gaps_of_old(old);

  const bool fails_a_law = std::any_of(old.results.begin(), old.results.end(), [](const Result& result) {
    return result.kind == Kind::law && result.tally.failed > 0;
  });
  for (std::size_t i = 0; i < old.results.size(); ++i)
    set_precedent(record.results[i], old.results[i], fails_a_law);
  settings.old_engine = narrowed_old.make;
  plan.shrink = Shrink::regressions;
  return run_gate(plan, declaring(new_engine, engine.info), settings, record.results);
}

}  // namespace slipcheck
