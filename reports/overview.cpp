#include "reports/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "properties/result/tally.hpp"
#include "properties/result/verdict.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {
namespace {

using Trend = Change::Trend;

bool is_violation(Verdict verdict) { return verdict == Verdict::fail || verdict == Verdict::known; }
bool is_sound(Verdict verdict) { return verdict == Verdict::pass || verdict == Verdict::fixed; }

bool has_baseline(const Record& record) {
  return std::ranges::any_of(record.runs, [](const RunInfo& run) { return !run.baseline.empty(); });
}

// In a merged record, only some engines may have been run against a baseline.
bool ran_against_baseline(const Record& record, const Result& result) {
  const auto without = [](const RunInfo& run) { return run.baseline.empty(); };
  if (!record.runs.empty() && std::ranges::none_of(record.runs, without)) return true;
  return std::ranges::any_of(record.results, [&](const Result& other) {
    return other.engine == result.engine && other.baseline.has_value();
  });
}

std::optional<Change> change_from_precedent(const Record& record, const Result& result) {
  const std::string counts = pairing_text(result);
  if (has_improved(result)) {
    const char* what = result.verdict == Verdict::fixed ? "fixed" : "improved";
    return Change{
        &result, Trend::better,
        joined({what, counts}, ": ") + (result.stale ? "; the baseline is stale, so update it" : "")};
  }
  if (result.verdict == Verdict::known && !result.baseline)
    return Change{&result, Trend::neither, result.note};
  if (result.verdict != Verdict::fail) return std::nullopt;
  if (result.baseline)
    return Change{&result, Trend::worse,
                  joined({result.note.empty() ? "worse than before" : result.note, counts}, ": ")};
  if (!got_worse(record, result)) return std::nullopt;
  return Change{
      &result, Trend::worse,
      joined(
          {fmt::format("new failure, at {} × the allowance", ratio_text(result.tally.ratios.worst)), counts},
          ": ")};
}

std::optional<Change> change_from_earlier(const Record& record, const Result& result) {
  if (record.compared_with.empty()) return std::nullopt;
  if (!result.earlier) {
    if (!needs_attention(result)) return std::nullopt;
    return Change{&result, Trend::worse,
                  fmt::format("{}, and was not in the earlier run", name_of(result.verdict))};
  }
  const Verdict before = result.earlier->verdict, now = result.verdict;
  const double was = result.earlier->worst, is = result.tally.ratios.worst;
  const std::string ratios = fmt::format("{} -> {} × the allowance", ratio_text(was), ratio_text(is));
  const bool both_judged = (is_sound(before) || is_violation(before)) && (is_sound(now) || is_violation(now));

  if (both_judged && is_sound(before) == is_sound(now)) {
    // The worst of random trials wanders, and far inside the allowance it is rounding.
    if (std::max(was, is) < 0.1 || (is <= 2 * was && was <= 2 * is)) return std::nullopt;
    return is > was ? Change{&result, Trend::worse, "the error grew: " + ratios}
                    : Change{&result, Trend::better, "the error shrank: " + ratios};
  }
  if (before == now) return std::nullopt;
  const bool worse = is_sound(before) || is_violation(now) || now == Verdict::error;
  return Change{
      &result,
      is_sound(now) ? Trend::better
      : worse       ? Trend::worse
                    : Trend::neither,
      joined({fmt::format("was {}, now {}", name_of(before), name_of(now)), both_judged ? ratios : ""},
             ": ")};
}

}  // namespace

Headline headline_of(const Record& record) {
  std::vector<const Result*> all;
  all.reserve(record.results.size());
  for (const Result& result : record.results) all.push_back(&result);
  const auto any = [&](auto holds) { return std::ranges::any_of(record.results, holds); };
  const bool stopped = std::ranges::any_of(record.runs, &RunInfo::interrupted) ||
                       any([](const Result& result) { return !result.complete; });
  const std::string counts = joined({verdict_counts(all), stopped ? "stopped early" : ""}, "; ");

  const int status = exit_status(record);
  const bool is_diff = !old_engine_of(record).empty();
  if (status == 1) {
    const bool fails = any([](const Result& result) { return result.verdict == Verdict::fail; });
    return {Verdict::fail, !fails ? "The baseline is stale" : is_diff ? "Worse" : "Failed", counts};
  }
  if (status == 0 && is_diff) return {Verdict::pass, "Not worse", counts};
  if (status == 0) {
    const bool known = any([](const Result& result) { return result.verdict == Verdict::known; });
    return {Verdict::pass, known ? "Passed, with known failures" : "Passed", counts};
  }
  if (any([](const Result& result) { return result.tally.errors.count > 0; })) {
    return {Verdict::error, "Engine error", counts};
  }
  if (stopped) return {Verdict::undecided, "Incomplete", counts};
  const bool judged = any([](const Result& result) { return is_decided(result.verdict); });
  return {Verdict::undecided, judged ? "Too little was judged" : "Nothing was judged", counts};
}

std::vector<const Result*> results_of(const Record& record, const std::string& spec) {
  std::vector<const Result*> results;
  for (const Result& result : record.results) {
    if (result.engine == spec) results.push_back(&result);
  }
  return results;
}

std::string verdict_counts(const std::vector<const Result*>& results) {
  std::vector<std::string> parts;
  const auto out_of_range = std::ranges::count(results, true, &Result::out_of_range);
  for (const Verdict verdict : verdicts_by_gravity) {
    const auto count = std::ranges::count(results, verdict, &Result::verdict) -
                       (verdict == Verdict::unsupported ? out_of_range : 0);
    if (count > 0) parts.push_back(counted(count, "") + " " + name_of(verdict));
  }
  if (out_of_range > 0) parts.push_back(counted(out_of_range, "") + " out of range");
  return parts.empty() ? "no results" : joined(parts, ", ");
}

bool needs_attention(const Result& result) {
  return result.verdict == Verdict::fail || result.verdict == Verdict::error || result.tally.errors.count > 0;
}

bool got_worse(const Record& record, const Result& result) {
  return result.verdict == Verdict::fail && (result.precedent || ran_against_baseline(record, result));
}

std::vector<Change> changes_in(const Record& record) {
  std::vector<Change> changes;
  for (const Result& result : record.results) {
    std::optional<Change> change = change_from_precedent(record, result);
    const std::optional<Change> since = change_from_earlier(record, result);
    if (change && since) change->text += "; " + since->text;
    if (!change) change = since;
    if (change) changes.push_back(*change);
  }
  std::ranges::stable_sort(changes, {}, &Change::trend);
  return changes;
}

std::string compared_against(const Record& record) {
  // After an update, the list of what it changed says more.
  return joined(
      {has_baseline(record) && record.baseline_updates.empty() ? "the baseline" : "", old_engine_of(record),
       record.compared_with.empty() ? "" : "the run in " + record.compared_with},
      " and ");
}

std::string old_engine_of(const Record& record) {
  return record.runs.empty() ? "" : record.runs[0].old_engine;
}

std::string no_change_text(const Record& record) {
  const std::string against = compared_against(record);
  // What was not judged may have changed in any way.
  if (against.empty() || exit_status(record) == 3) return "";
  const auto has_moved = [](const Result& result) { return !pairing_text(result).empty(); };
  return fmt::format("No {}change against {}.",
                     std::ranges::any_of(record.results, has_moved) ? "clear " : "", against);
}

std::vector<MatrixRow> matrix_of(const Record& record, Kind kind) {
  std::vector<MatrixRow> rows;
  // Case files of one name, from different folders, get a row each.
  std::map<std::string, std::vector<std::size_t>> rows_named;
  for (std::size_t column = 0; column < record.engines.size(); ++column) {
    for (const Result* result : results_of(record, record.engines[column].spec)) {
      if (result->kind != kind) continue;
      std::vector<std::size_t>& candidates = rows_named[result->name];
      auto vacant =
          std::ranges::find_if(candidates, [&](std::size_t row) { return !rows[row].cells[column]; });
      if (vacant == candidates.end()) {
        vacant = candidates.insert(vacant, rows.size());
        rows.push_back({result->name, std::vector<const Result*>(record.engines.size())});
      }
      rows[*vacant].cells[column] = result;
    }
  }
  return rows;
}

std::int64_t trials_a_law(const Record& record, const std::string& spec) {
  std::int64_t most = 0;
  for (const Result* result : results_of(record, spec)) {
    if (result->kind == Kind::law) most = std::max(most, trials_in(result->tally));
  }
  return most;
}

std::string unequal_trials_text(const Record& record) {
  const auto is_unequal = [](const MatrixRow& row) {
    std::set<std::int64_t> counts;
    for (const Result* cell : row.cells) {
      if (cell != nullptr && cell->tally.judged > 0) counts.insert(trials_in(cell->tally));
    }
    return counts.size() > 1;
  };
  if (std::ranges::none_of(matrix_of(record, Kind::law), is_unequal)) return "";
  std::map<std::int64_t, std::vector<std::string>> engines_with;
  for (const EngineRecord& engine : record.engines)
    engines_with[trials_a_law(record, engine.spec)].push_back(engine.spec);
  std::vector<std::string> counts;
  counts.reserve(engines_with.size());
  for (const auto& [trials, engines] : engines_with)
    counts.push_back(fmt::format("up to {} for {}", counted(trials, ""), listed(engines, 3)));
  return fmt::format(
      "The engines had different numbers of trials a law: {}. More trials find more failures and a larger "
      "worst error, so the columns do not compare fairly.",
      joined(counts, "; "));
}

}  // namespace slipcheck::reports
