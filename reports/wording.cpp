#include "reports/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "properties/result/finding_words.hpp"
#include "properties/result/marks.hpp"
#include "properties/result/pairing.hpp"
#include "properties/result/tally.hpp"
#include "reports/escape.hpp"
#include "reports/sizes.hpp"
#include "scene/profile.hpp"

namespace slipcheck::reports {
namespace {

constexpr std::size_t failures_shown = 3;
constexpr std::size_t expectations_shown = 20;
constexpr std::size_t log_lines_shown = 5;
constexpr std::size_t longest_field = 4600;  // bytes: room for a replay command with the longest path

std::string value_text(double value, int digits) {
  return value == 0 ? "0" : fmt::format("{:#.{}g}", value, digits);
}

// A bare percentage is honest only if the error is the difference shown, and the effect the value expected.
bool reads_as_percentage(const Measure& measure) {
  const auto is_close = [](double a, double b) { return std::abs(a - b) <= 1e-3 * b; };
  return share_of_effect(measure) && is_close(std::abs(measure.measured - measure.expected), measure.error) &&
         (measure.effect == 0 || is_close(std::abs(measure.expected), measure.effect));
}

// Shrinking changes a scene, so an example can be further off than any trial was.
std::string worst_trial_text(const Result& result) {
  const Tally& tally = result.tally;
  if (tally.judged == 0) return "";
  const std::string ratio = ratio_text(tally.ratios.worst) + " × its allowance";
  const Example* worst = worst_trial(result);
  if (worst == nullptr) return "the worst is " + ratio;
  double shrunk = 0;
  for (const Failure& failure : tally.failures) shrunk = std::max(shrunk, failure.simplest.ratio);
  const bool has_grown = shrunk > tally.ratios.worst && ratio_text(shrunk) != ratio_text(tally.ratios.worst);
  return fmt::format("the worst as drawn is off by {}, {}{}", error_text(worst->measure), ratio,
                     has_grown ? fmt::format("; shrinking took an example to {} ×", ratio_text(shrunk)) : "");
}

std::string band_text(const KnownFailure& known) {
  const auto at_most = [](const char* what, double ratio) {
    return ratio < unbounded_ratio
               ? fmt::format("the {} is at most {} × its allowance", what, ratio_text(ratio))
               : "";
  };
  std::vector<std::string> checks;
  checks.reserve(known.max_by_check.size());
  for (const auto& [check, ratio] : known.max_by_check)
    checks.push_back(at_most(("error in " + check).c_str(), ratio));
  return joined(
      {joined(checks, "; "),
       known.max_share < 1 ? fmt::format("at most {:.3g} % of trials fail", 100 * known.max_share) : "",
       at_most("median failure", known.max_typical), at_most("worst", known.max_worst)},
      "; ");
}

void append(Fields& fields, const Fields& more) { fields.insert(fields.end(), more.begin(), more.end()); }

// Only the trial as it was drawn is sure to have been better under a baseline.
std::string regression_text(const Result& result, const Failure& failure,
                            const std::filesystem::path& folder) {
  const std::int64_t trial = failure.worst.trial;
  if (!result.precedent || trial >= std::ssize(result.precedent->marks)) return "";
  const char before = result.precedent->marks[trial];
  const std::string was = is_failing_mark(before)
                              ? "was at most " + ratio_text(std::exp2(level_of(before) / 2.0))
                              : "used to pass";
  return fmt::format("trial {} {}, and is now {} × its allowance: {}", trial, was,
                     ratio_text(failure.worst.ratio),
                     (folder / failure.worst.file).lexically_normal().string());
}

bool has_regression(const Tally& tally) {
  return !tally.failures.empty() && tally.failures.front().group == regression_group;
}

std::vector<std::string> last_lines(std::string_view text, std::size_t count) {
  std::vector<std::string> lines;
  while (!text.empty() && lines.size() < count) {
    const std::size_t start = text.rfind('\n') + 1;  // 0 if there is no break
    if (start < text.size()) lines.insert(lines.begin(), clipped(text.substr(start), 300));
    text = text.substr(0, start == 0 ? 0 : start - 1);
  }
  return lines;
}

}  // namespace

void add_field(Fields& fields, const char* label, const std::string& text, Field::Content content) {
  if (!text.empty()) fields.push_back({label, clipped(text, longest_field), content});
}

std::string counted(std::int64_t count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return noun.empty() ? digits : fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (part.empty()) continue;
    if (!text.empty()) text += separator;
    text += part;
  }
  return text;
}

std::string listed(const std::vector<std::string>& names, std::size_t most) {
  std::vector<std::string> first = names;
  if (names.size() > most) {
    first.resize(most);
    first.push_back(counted(std::ssize(names) - std::ssize(first), "") + " more");
  }
  if (first.empty()) return "";
  const std::string last = first.back();
  first.pop_back();
  return joined({joined(first, ", "), last}, " and ");
}

std::string ratio_text(double ratio) {
  if (!(ratio < unbounded_ratio)) return "∞";
  if (ratio == 0) return "0";
  if (ratio > 1 && ratio < 1.01) return "1.01";
  if (ratio >= 1e-3 && ratio < 0.95) return fmt::format("{:.2g}", ratio);
  if (ratio >= 0.95 && ratio < 100) return fmt::format("{:.3g}", ratio);
  if (ratio >= 100 && ratio < 1e4) return fmt::format("{:.0f}", ratio);
  const std::string padded = fmt::format("{:.1e}", ratio);
  return fmt::format("{}e{}", padded.substr(0, 3), std::stoi(padded.substr(4)));
}

const char* symbol_of(Verdict verdict) {
  constexpr std::array symbols{"✓", "✗", "◆", "↑", "–", "?", "!"};
  return symbols.at(static_cast<std::size_t>(verdict));
}

std::string engine_label(const Record& record, const std::string& spec) {
  const auto engine = std::ranges::find(record.engines, spec, &EngineRecord::spec);
  return engine == record.engines.end() ? spec : joined({spec, clipped(engine->info.version, 80)}, " ");
}

int digits_to_tell_apart(double a, double b) {
  const double closeness = std::max(std::abs(a), std::abs(b)) / std::abs(a - b);
  return std::isfinite(closeness) ? std::clamp(static_cast<int>(std::log10(closeness)) + 3, 6, 17) : 6;
}

std::string measure_text(const Measure& measure) {
  const std::string quantity = measure.quantity.empty() ? "" : measure.quantity + ": ";
  if (!has_values(measure)) return fmt::format("{}not finite at step {}", quantity, measure.step);
  const int digits = digits_to_tell_apart(measure.expected, measure.measured);
  const std::string unit = measure.unit.empty() ? "" : " " + measure.unit;
  const std::string values = fmt::format("{}{} -> {}{}", quantity, value_text(measure.expected, digits),
                                         value_text(measure.measured, digits), unit);
  if (reads_as_percentage(measure)) {
    const double percent = std::abs(measure.expected) / 100;
    return fmt::format("{} ({:+.3g} %) at step {}; allowed {:.2g} %", values,
                       (measure.measured - measure.expected) / percent, measure.step,
                       measure.allowance / percent);
  }
  const std::optional<double> share = measure.effect > 0 ? share_of_effect(measure) : std::nullopt;
  return fmt::format("{} at step {}; off by {:.3g}{}, allowed {:.3g}{}", values, measure.step, measure.error,
                     share ? fmt::format(" ({} of {:.3g})", percent_text(*share), measure.effect) : "",
                     measure.allowance, unit);
}

std::string trials_text(const Result& result) {
  const Tally& tally = result.tally;
  const auto aside = [](const Unjudged& unjudged, const char* word) {
    return unjudged.count == 0 ? "" : counted(unjudged.count, "") + " " + word;
  };
  std::string judged = tally.judged == 0 ? "none judged" : counted(tally.judged, "trial");
  if (tally.failed > 0) judged = fmt::format("{} of {} failed", counted(tally.failed, ""), judged);
  return joined({judged, aside(tally.undecided, "undecided"), aside(tally.unsupported, "unsupported"),
                 aside(tally.out_of_range, "out of range"),
                 tally.errors.count == 0 ? "" : counted(tally.errors.count, "engine error"),
                 result.complete ? "" : "stopped early"},
                ", ");
}

std::string pairing_text(const Result& result) {
  const std::optional<Pairing> pairing = pair_trials(result);
  if (result.kind != Kind::law || !pairing || pairing->worse + pairing->better == 0) return "";
  return fmt::format("{} worse, {} better", counted(pairing->worse, "trial"), counted(pairing->better, ""));
}

std::string remark(const Result& result) {
  if (!result.note.empty()) return result.note;
  switch (result.verdict) {
    case Verdict::unsupported:
      return commonest_reason(result.tally.unsupported);
    case Verdict::undecided:
      return commonest_reason(result.tally.undecided);
    case Verdict::error:
      return commonest_reason(result.tally.errors);
    default:
      return "";
  }
}

Fields example_fields(const Result& result, const Example& example, const std::filesystem::path& folder) {
  Fields fields;
  const std::string measured = measure_text(example.measure);
  add_field(fields, "measured", measured);
  for (const Measure& other : result.expectations) {
    if (other.error <= other.allowance || fields.size() > expectations_shown) continue;
    if (const std::string text = measure_text(other); text != measured) add_field(fields, "also", text);
  }
  add_field(fields, "contact", example.measure.contact);
  add_field(fields, "cause", example.measure.cause);
  if (!example.file.empty())
    add_field(fields, "replay", replay_command(result, example.file, folder), Field::Content::command);
  return fields;
}

Fields failure_fields(const Result& result, const Failure& failure, const std::filesystem::path& folder) {
  Fields fields = example_fields(result, failure.simplest, folder);
  if (failure.group == regression_group)
    add_field(fields, "as drawn", regression_text(result, failure, folder));
  return fields;
}

Fields crash_fields(const Result& result, const Crash& crash, const std::filesystem::path& folder) {
  Fields fields;
  add_field(fields, "error", crash.reason);
  for (const std::string& line : last_lines(crash.log, log_lines_shown))
    add_field(fields, "stderr", line, Field::Content::engine_log);
  if (!crash.file.empty())
    add_field(fields, "replay", replay_command(result, crash.file, folder), Field::Content::command);
  return fields;
}

Fields opening_fields(const Result& result) {
  Fields fields;
  add_field(fields, name_of(result.kind), result.statement);
  return fields;
}

Fields closing_fields(const Result& result) {
  Fields fields;
  if (result.kind == Kind::law)
    add_field(fields, "trials", joined({trials_text(result), worst_trial_text(result)}, "; "));
  add_field(fields, "paired", pairing_text(result));
  add_field(fields, "lost", result.lost);
  // The reason for the old failures would read as the cause of a regression.
  if (result.baseline && !has_regression(result.tally)) {
    add_field(fields, "baseline", result.baseline->reason);
    add_field(fields, "band", band_text(*result.baseline));
  }
  const std::string why = remark(result);
  if (result.tally.crashes.empty() || why != result.tally.crashes.front().reason)
    add_field(fields, "note", why);
  return fields;
}

Fields result_fields(const Result& result, const std::filesystem::path& folder) {
  const Tally& tally = result.tally;
  Fields fields = opening_fields(result);
  // Failures that began differently can shrink to the same story, which is told once.
  std::set<std::pair<std::string, std::string>> kinds;
  // Beside a regression, the other failures are old news.
  for (const Failure& failure :
       std::span(tally.failures).first(has_regression(tally) ? 1 : tally.failures.size())) {
    const Measure& measure = failure.simplest.measure;
    if (kinds.emplace(measure.quantity, group_of(measure)).second && kinds.size() <= failures_shown) {
      append(fields, failure_fields(result, failure, folder));
    }
  }
  if (const std::int64_t rest = std::ssize(kinds) - std::int64_t{failures_shown}; rest > 0) {
    add_field(fields, "also", counted(rest, "more kind") + " of failure, which index.html shows");
  }
  if (!tally.crashes.empty()) append(fields, crash_fields(result, tally.crashes.front(), folder));
  append(fields, closing_fields(result));
  return fields;
}

std::string field_lines(const Fields& fields, std::string_view indent) {
  std::string text;
  for (const Field& field : fields)
    text += fmt::format("{}{:<9} {}\n", indent, field.label, one_line(field.text));
  return text;
}

std::string profile_text(const RunInfo& run) {
  return run.profile ? joined({run.profile->name, values_text(run.profile)}, ": ") : "";
}

Fields run_fields(const RunInfo& run) {
  Fields fields;
  add_field(fields, "command", run.command_line, Field::Content::command);
  add_field(
      fields, "settings",
      joined({fmt::format("seed {}", run.seed), run.trials > 0 ? counted(run.trials, "trial") + " a law" : "",
              fmt::format("iteration tolerance {:g}", run.iteration_tolerance),
              run.shard.count > 1 ? fmt::format("shard {}/{}", run.shard.index, run.shard.count) : "",
              run.baseline.empty() ? "" : "baseline " + run.baseline,
              run.old_engine.empty() ? "" : "against " + run.old_engine},
             ", "));
  add_field(fields, "profile", profile_text(run));
  add_field(fields, "build", joined({"slipcheck " + run.version, run.build}, ", "));
  add_field(fields, "machine", joined({run.cpu, run.system}, ", "));
  add_field(fields, "time",
            joined({run.started, fmt::format("{:.1f} s", run.seconds), counted(run.jobs, "job"),
                    run.interrupted ? "interrupted" : ""},
                   ", "));
  return fields;
}

}  // namespace slipcheck::reports
