#include "reports/sweep_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace slipcheck::reports {
namespace {

// Chosen: beside more columns than this, the counts of broken laws say it better.
constexpr std::size_t most_error_columns = 8;

// Chosen: timings differ by this much from run to run, and scores by as much from seed to seed.
constexpr double notable_factor = 1.25;

SweepCell cell_in(const SweepSetting& setting, const SweepColumn& column) {
  const auto found = setting.errors.find(column.name);
  return found == setting.errors.end() ? SweepCell{} : found->second;
}

bool is_measured(const Sweep& sweep, const SweepColumn& column) {
  return std::ranges::any_of(
      sweep.settings, [&](const SweepSetting& setting) { return cell_in(setting, column).trials > 0; });
}

std::vector<SweepColumn> shown_columns(const Sweep& sweep) {
  std::vector<SweepColumn> columns = sweep.columns;
  std::erase_if(columns, [&](const SweepColumn& column) { return !is_measured(sweep, column); });
  return columns.size() > most_error_columns ? std::vector<SweepColumn>() : columns;
}

bool has_several_engines(const Sweep& sweep) {
  const auto has_a_namesake = [&](const SweepSetting& setting) {
    return std::ranges::count(sweep.settings, setting.options, &SweepSetting::options) > 1;
  };
  return std::ranges::any_of(sweep.settings, has_a_namesake);
}

// Two digits. What is under a thousandth of a millimetre or a percent is rounding.
std::string two_digits(double value) {
  if (value < 0.001) return value == 0 ? "0" : "<0.001";
  return value < 9.95 ? fmt::format("{:.2g}", value) : ratio_text(value < 100 ? std::round(value) : value);
}

TableCell error_cell(const SweepColumn& column, const SweepCell& cell) {
  if (cell.gave_way > 0)
    return {fmt::format("{} {} of {}", column.gave_way, cell.gave_way, cell.trials), true};
  const std::string declined = cell.declined > 0 ? fmt::format("({} declined)", cell.declined) : "";
  if (cell.error)
    return {joined({two_digits(*cell.error), cell.unit, declined}, " "), !cell.within_tolerance};
  if (cell.within_tolerance) return {"holds"};
  return {cell.trials == 0 ? "not judged" : "no result", cell.trials > 0};
}

std::string value_of(const SweepSetting& setting, const std::string& key) {
  return setting.options.contains(key) ? setting.options.at(key) : "";
}

std::vector<TableCell> row_for(const Sweep& sweep, const SweepSetting& setting,
                               const std::vector<SweepColumn>& columns) {
  std::vector<TableCell> row{{std::to_string(&setting - sweep.settings.data() + 1)}};
  if (has_several_engines(sweep)) row.push_back({setting.engine});
  for (const std::string& key : sweep.keys) row.push_back({value_of(setting, key)});
  for (const SweepColumn& column : columns) row.push_back(error_cell(column, cell_in(setting, column)));
  const double failing = 100.0 * static_cast<double>(setting.failed) / static_cast<double>(setting.trials);
  row.push_back({setting.trials == 0 ? "not judged" : two_digits(failing) + " %", setting.failed > 0});
  row.push_back({setting.trials == 0 ? "none" : two_digits(setting.score)});
  row.push_back({two_digits(setting.cost)});
  return row;
}

std::string beyond_tolerance(const Sweep& sweep, const SweepSetting& setting) {
  std::vector<std::string> errors;
  for (const SweepColumn& column : shown_columns(sweep)) {
    const TableCell cell = error_cell(column, cell_in(setting, column));
    if (cell.exceeds) errors.push_back(column.title + ": " + cell.text);
  }
  return joined(errors, "; ");
}

// Whether `setting` keeps every tolerance that the best one keeps.
bool keeps_tolerances(const Sweep& sweep, const SweepSetting& setting) {
  return std::ranges::all_of(sweep.columns, [&](const SweepColumn& column) {
    return cell_in(setting, column).within_tolerance ||
           !cell_in(sweep.settings.front(), column).within_tolerance;
  });
}

// The other settings that do about as well as the best.
std::vector<const SweepSetting*> runners_up(const Sweep& sweep) {
  const SweepSetting& best = sweep.settings.front();
  std::vector<const SweepSetting*> close;
  for (const SweepSetting& setting : std::span(sweep.settings).subspan(1)) {
    const bool is_flawless = setting.failed == 0 && beyond_tolerance(sweep, setting).empty();
    if (setting.trials > 0 && setting.engine_errors == 0 && keeps_tolerances(sweep, setting) &&
        (is_flawless || setting.score <= notable_factor * best.score))
      close.push_back(&setting);
  }
  return close;
}

void add_alternatives(Fields& fields, const Sweep& sweep) {
  const SweepSetting& best = sweep.settings.front();
  const std::vector<const SweepSetting*> close = runners_up(sweep);
  if (close.empty()) return;
  std::vector<std::string> rows(close.size());
  std::ranges::transform(close, rows.begin(), [&](const SweepSetting* setting) {
    return fmt::format("#{}", setting - &best + 1);
  });
  add_field(fields, "close", listed(rows, most_error_columns) + " would do about as well");
  const SweepSetting& cheapest = *std::ranges::min(close, {}, &SweepSetting::cost);
  if (notable_factor * cheapest.cost < best.cost)
    add_field(fields, "cheaper",
              fmt::format("{}, at {:.0f} % of the cost", setting_label(sweep, cheapest),
                          100 * cheapest.cost / best.cost));
}

}  // namespace

SweepTable sweep_table(const Sweep& sweep) {
  const std::vector<SweepColumn> columns = shown_columns(sweep);
  SweepTable table{.headings = {"#"}};
  if (has_several_engines(sweep)) table.headings.emplace_back("Engine");
  table.headings.insert(table.headings.end(), sweep.keys.begin(), sweep.keys.end());
  table.naming_columns = table.headings.size();
  for (const SweepColumn& column : columns) table.headings.push_back(column.title);
  table.headings.insert(table.headings.end(), {"Failing trials", "Score", "Cost " + sweep.cost_unit});
  for (const SweepSetting& setting : sweep.settings) table.rows.push_back(row_for(sweep, setting, columns));
  return table;
}

std::string setting_label(const Sweep& sweep, const SweepSetting& setting) {
  std::vector<std::string> parts;
  if (has_several_engines(sweep) || sweep.keys.empty()) parts.push_back(setting.engine);
  for (const std::string& key : sweep.keys) parts.push_back(key + "=" + value_of(setting, key));
  return joined(parts, ", ");
}

Fields sweep_advice(const Sweep& sweep) {
  const SweepSetting& best = sweep.settings.front();
  Fields fields;
  add_field(fields, "best",
            best.trials == 0 ? "none, since no trial was judged" : setting_label(sweep, best));
  add_field(fields, "still off", beyond_tolerance(sweep, best));
  if (!best.broken.empty())
    add_field(
        fields, "breaks",
        fmt::format("{} of {}: {}", best.broken.size(), counted(best.laws, "law"), listed(best.broken, 6)));
  if (!best.failed_cases.empty())
    add_field(fields, "misses",
              counted(std::ssize(best.failed_cases), "case") + ": " + listed(best.failed_cases, 6));
  add_alternatives(fields, sweep);
  for (const SweepSetting& setting : sweep.settings) {
    if (setting.engine_errors > 0)
      add_field(fields, "errors",
                fmt::format("{} on {}; to see them: slipcheck check {}",
                            counted(setting.engine_errors, "engine error"), setting_label(sweep, setting),
                            setting.flags));
  }
  if (best.trials > 0) add_field(fields, "check", "slipcheck check " + best.flags, Field::Content::command);
  return fields;
}

Fields sweep_legend(const Sweep& sweep) {
  Fields fields;
  if (!sweep.scenes.empty()) add_field(fields, "tasks", "The worst of 8 draws, with " + sweep.scenes);
  std::vector<std::string> left_out;
  for (const SweepColumn& column : sweep.columns) {
    if (!is_measured(sweep, column))
      left_out.push_back(fmt::format("{} ({})", column.title, cell_in(sweep.settings.front(), column).note));
  }
  add_field(fields, "left out", listed(left_out, most_error_columns));
  add_field(fields, "score",
            "All errors together, in tolerances. Lower is better, but only a row without * keeps them all");
  add_field(fields, "cost",
            sweep.scenes.empty() ? "The run time of all trials" : "The run time for each simulated second");
  return fields;
}

}  // namespace slipcheck::reports
