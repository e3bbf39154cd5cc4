#include "reports/validation/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "reports/escape.hpp"
#include "reports/wording.hpp"

namespace slipcheck::validation {
namespace {

using Cells = std::vector<std::string>;

std::string trials_counted(std::size_t count) {
  return reports::counted(static_cast<std::int64_t>(count), "trial");
}

// Three digits, with the zeros that keep a column even.
std::string figure(double value, const char* unit) {
  if (std::isnan(value)) return "-";
  if (value < 1e-9) return fmt::format("0{}", unit);  // rounding alone
  if (value < 1e-3 || value >= 1e6) return fmt::format("{:.2g}{}", value, unit);
  const int decimals = std::max(0, 2 - static_cast<int>(std::floor(std::log10(value))));
  return fmt::format("{:.{}f}{}", value, decimals, unit);
}

Cells error_cells(const Errors& errors) {
  return {figure(1000 * errors.position, " mm"), figure(100 * errors.relative, " %"),
          figure(errors.rotation, "°")};
}

Cells score_row(Cells row, const Score& score) {
  row.push_back(fmt::format("{} of {}", score.judged, score.trials));
  for (std::string& cell : error_cells(score.mean)) row.push_back(std::move(cell));
  return row;
}

std::string values_text(const Fit& fit) {
  Cells values;
  for (const FittedValue& fitted : fit.values)
    values.push_back(fmt::format("{} {:g}", fitted.name, fitted.value));
  return reports::joined(values, ", ");
}

std::vector<Cells> rows_of(const EngineValidation& engine, const Split& split) {
  const std::string name = reports::clipped(engine.spec, 60);
  if (split.training.empty()) return {score_row({name}, engine.score)};
  const char* const scored = split.holds_out() ? "held out" : "fitted to";
  if (!engine.fit) return {score_row({name, "the case's", split.holds_out() ? scored : "all"}, engine.score)};
  std::vector<Cells> rows{score_row({name, values_text(*engine.fit), scored}, engine.score)};
  if (split.holds_out()) rows.push_back(score_row({"", "the same", "fitted to"}, engine.fit->training));
  rows.push_back(score_row({"", "the case's", scored}, engine.fit->before));
  return rows;
}

// One sentence for each kind of trouble, with the first trial that had it.
Cells unjudged_remarks(const Validation& validation, const EngineValidation& engine) {
  constexpr std::array troubles{"", "declined", "failed on", "gave an impossible state in"};
  std::map<TrialScore::Status, std::vector<const TrialScore*>> by_status;
  for (const TrialScore& trial : engine.trials) {
    if (!trial.judged()) by_status[trial.status].push_back(&trial);
  }
  Cells remarks;
  for (const auto& [status, trials] : by_status) {
    remarks.push_back(fmt::format("It {} {} of {}. The first is trial '{}': {}",
                                  troubles.at(static_cast<std::size_t>(status)), trials.size(),
                                  trials_counted(engine.trials.size()),
                                  reports::clipped(validation.trial_names[trials[0]->trial], 60),
                                  reports::clipped(trials[0]->reason, 300)));
  }
  if (engine.score.judged > 0 && !by_status.empty()) {
    remarks.emplace_back(
        "A trial that was not judged counts as 180° off, and as far off as the worst that was judged, or "
        "further.");
  }
  return remarks;
}

}  // namespace

std::string title_of(const Validation& validation) {
  return fmt::format("{} against {}", validation.case_name, validation.data_file);
}

std::string method_of(const Validation& validation) {
  const Split& split = validation.split;
  std::string text = trials_counted(validation.trials_in_data);
  if (validation.trial_names.size() < validation.trials_in_data)
    text = fmt::format("The first {} of {}", validation.trial_names.size(), text);
  if (split.holds_out())
    text += fmt::format(": {} to fit to, and {} held out", split.training.size(), split.scored.size());
  return fmt::format("{}. An error is the mean over a trial's rows, and then over trials. {}.", text,
                     validation.width ? fmt::format("The body's width is {:.4g} mm", 1000 * *validation.width)
                                      : "Each body's error is over its own width");
}

std::string errors_text(const Errors& errors) {
  const Cells cells = error_cells(errors);
  return fmt::format("{} ({}), {}", cells[0], cells[1], cells[2]);
}

ScoreTable score_table(const Validation& validation) {
  Cells headings{"engine"};
  if (!validation.split.training.empty()) headings.insert(headings.end(), {"values", "trials"});
  ScoreTable table{.words = headings.size()};
  headings.insert(headings.end(), {"judged", "position", "of width", "rotation"});
  table.rows.push_back(headings);

  std::vector<const EngineValidation*> ranked;
  ranked.reserve(validation.engines.size());
  for (const EngineValidation& engine : validation.engines) ranked.push_back(&engine);
  std::ranges::stable_sort(ranked, {}, [](const EngineValidation* engine) {
    return engine->score.judged > 0 ? engine->score.mean.position : HUGE_VAL;
  });
  for (const EngineValidation* engine : ranked) {
    for (Cells& row : rows_of(*engine, validation.split)) table.rows.push_back(std::move(row));
  }
  return table;
}

std::vector<std::string> remarks_of(const Validation& validation) {
  Cells remarks = validation.notes;
  for (const EngineValidation& engine : validation.engines) {
    for (const Cells& notes : {unjudged_remarks(validation, engine), engine.notes}) {
      for (const std::string& note : notes)
        remarks.push_back(reports::clipped(engine.spec, 60) + ": " + note);
    }
  }
  return remarks;
}

}  // namespace slipcheck::validation
