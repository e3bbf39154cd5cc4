#include "properties/baseline/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "io/text/text.hpp"
#include "io/toml_table.hpp"
#include "properties/result/verdict.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

constexpr int baseline_format = 1;

constexpr const char* preamble =
    R"(# Known failures. Write each reason yourself: --update-baseline keeps reasons, but not comments.
# A failure is known while it stays within its band, where an error is in multiples of its allowance:
#   max_share        the share of trials that fail
#   max_typical      the median error of those trials
#   max_worst        the largest error
#   max_worst_there  the largest error in a repeat of the run that the entry was fitted_to
# A limit that is left out does not apply.
)";

struct Limit {
  const char* key;
  double KnownFailure::*member;
};
constexpr std::array limits{Limit{"max_share", &KnownFailure::max_share},
                            Limit{"max_typical", &KnownFailure::max_typical},
                            Limit{"max_worst", &KnownFailure::max_worst}};

auto key_of(const BaselineEntry& entry) { return std::tie(entry.engine, entry.kind, entry.name); }

double read_limit(const TomlTable& table, const char* key, double widest) {
  const double value = table.number(key, widest);
  if (value > 0 && value <= widest) return value;
  table.refuse(key, fmt::format("expected a number above 0 and at most {:g}, found {}", widest, value));
}

BaselineEntry read_entry(const TomlTable& table) {
  table.allow_only({"engine", "law", "case", "reason", "max_share", "max_typical", "max_worst", "fitted_to",
                    "max_worst_there"});
  if (table.has("law") == table.has("case")) table.refuse("", "expected either 'law' or 'case'");
  BaselineEntry entry{.engine = table.text("engine"), .kind = table.has("law") ? Kind::law : Kind::case_file};
  entry.name = table.text(name_of(entry.kind));
  try {
    if (entry.kind == Kind::law) entry.name = find_law(entry.name).name;
  } catch (const InputError& error) {
    table.refuse("law", error.what());
  }
  entry.known.reason = table.text("reason");
  for (const Limit& limit : limits)
    entry.known.*limit.member = read_limit(table, limit.key, KnownFailure{}.*limit.member);
  entry.max_worst_there = read_limit(table, "max_worst_there", unbounded_ratio);
  if (table.has("max_worst_there")) entry.fitted_to = table.text("fitted_to");
  return entry;
}

std::string_view without_options(std::string_view engine) { return engine.substr(0, engine.find(':')); }

// The name under which the file holds the entries for `engine`.
std::string section_for(const Baseline& baseline, const std::string& engine) {
  std::set<std::string> variants;
  for (const BaselineEntry& entry : baseline.entries) {
    if (without_options(entry.engine) == without_options(engine)) variants.insert(entry.engine);
  }
  return variants.size() == 1 ? *variants.begin() : engine;
}

// All that decides which trials a gate runs. Empty for a campaign, and for a mix of different runs.
std::string trials_of(std::span<const RunInfo> runs) {
  std::set<std::string> plans;
  for (const RunInfo& run : runs) {
    plans.insert(run.command == "check"
                     ? fmt::format("slipcheck {}, seed {}, {} trials", run.version, run.seed, run.trials)
                     : "");
  }
  return plans.size() == 1 ? *plans.begin() : "";
}

std::string first_reason(const Result& result) {
  const Measure& measure = result.tally.failures.front().simplest.measure;
  return measure.cause.empty() ? "Not yet explained: " + measure.quantity : measure.cause;
}

}  // namespace

Baseline parse_baseline(std::string_view bytes, const std::string& file_name) {
  const TomlTable file = TomlTable::parse(bytes, file_name);
  file.require_format(baseline_format);
  file.allow_only({"format", "known"});
  Baseline baseline;
  std::set<std::tuple<std::string, Kind, std::string>> seen;
  for (const TomlTable& table : file.tables("known")) {
    const BaselineEntry& entry = baseline.entries.emplace_back(read_entry(table));
    if (!seen.insert(key_of(entry)).second) {
      table.refuse("", fmt::format("duplicate entry for '{}' on '{}'", printable(entry.name),
                                   printable(entry.engine)));
    }
  }
  return baseline;
}

std::string format_baseline(const Baseline& baseline) {
  std::string text = fmt::format("{}format = {}\n", preamble, baseline_format);
  for (const BaselineEntry& entry : baseline.entries) {
    text += fmt::format("\n[[known]]\nengine = {}\n{} = {}\nreason = {}\n", toml_string(entry.engine),
                        name_of(entry.kind), toml_string(entry.name), toml_string(entry.known.reason));
    for (const Limit& limit : limits) {
      const double value = entry.known.*limit.member;
      if (value != KnownFailure{}.*limit.member)
        text += fmt::format("{} = {}\n", limit.key, toml_number(value));
    }
    if (entry.fitted_to.empty()) continue;
    text += fmt::format("fitted_to = {}\nmax_worst_there = {}\n", toml_string(entry.fitted_to),
                        toml_number(entry.max_worst_there));
  }
  return text;
}

std::string baseline_name(const EngineRecord& engine) {
  return lower_case(engine.spec).starts_with("exec:") && !engine.info.name.empty() ? engine.info.name
                                                                                   : engine.spec;
}

std::optional<KnownFailure> find_known(const Baseline& baseline, const std::string& engine,
                                       const Result& result, std::span<const RunInfo> runs) {
  const std::string section = section_for(baseline, engine);
  const auto found = std::ranges::find(baseline.entries, std::tie(section, result.kind, result.name), key_of);
  if (found == baseline.entries.end()) return std::nullopt;
  KnownFailure known = found->known;
  if (!found->fitted_to.empty() && found->fitted_to == trials_of(runs)) {
    known.max_worst = std::min(known.max_worst, found->max_worst_there);
  }
  return known;
}

void update_known(Baseline& baseline, const std::string& engine, const Result& result,
                  std::span<const RunInfo> runs) {
  if (!result.complete || result.tally.errors.count > 0) return;
  std::vector<BaselineEntry>& entries = baseline.entries;
  const auto own = std::ranges::find(entries, std::tie(engine, result.kind, result.name), key_of);
  if (result.tally.failures.empty()) {
    Result concluded = result;
    conclude(concluded);
    const bool holds = concluded.verdict == Verdict::pass || concluded.verdict == Verdict::fixed;
    if (holds && own != entries.end()) entries.erase(own);
    return;
  }
  const bool independent = std::ranges::count(runs, "fuzz", &RunInfo::command) == 0;
  BaselineEntry entry{engine, result.kind, result.name, fit_band(result, independent)};
  entry.known.reason = own == entries.end() ? first_reason(result) : own->known.reason;
  if (result.kind == Kind::law) entry.fitted_to = trials_of(runs);
  entry.max_worst_there = max_worst_on_same_trials(result);
  (own == entries.end() ? entries.emplace_back() : *own) = entry;
}

}  // namespace slipcheck
