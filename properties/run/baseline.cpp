#include "properties/run/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "properties/result/verdict.hpp"
#include "scene/text.hpp"
#include "scene/toml_table.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

constexpr int baseline_format = 1;

constexpr const char* preamble =
    R"(# Known failures. Write each reason yourself: --update-baseline keeps reasons, but not comments.
# A failure is known while it stays within its band, where an error is in multiples of its allowance:
#   max_share    the share of trials that fail      max_typical  the median error of those trials
#   max_worst    the largest error                  A limit that is left out does not apply.
)";

struct Limit {
  const char* key;
  double KnownFailure::*member;
};
constexpr std::array limits{Limit{"max_share", &KnownFailure::max_share},
                            Limit{"max_typical", &KnownFailure::max_typical},
                            Limit{"max_worst", &KnownFailure::max_worst}};

auto key_of(const BaselineEntry& entry) { return std::tie(entry.engine, entry.kind, entry.name); }

BaselineEntry read_entry(const TomlTable& table) {
  table.allow_only({"engine", "law", "case", "reason", "max_share", "max_typical", "max_worst"});
  if (table.has("law") == table.has("case")) table.refuse("", "expected either 'law' or 'case'");
  BaselineEntry entry{.engine = table.text("engine"), .kind = table.has("law") ? Kind::law : Kind::case_file};
  entry.name = table.text(name_of(entry.kind));
  try {
    if (entry.kind == Kind::law) entry.name = find_law(entry.name).name;
  } catch (const InputError& error) {
    table.refuse("law", error.what());
  }
  entry.known.reason = table.text("reason");
  for (const Limit& limit : limits) {
    const double widest = KnownFailure{}.*limit.member;
    const double value = table.number(limit.key, widest);
    if (!(value > 0 && value <= widest)) {
      table.refuse(limit.key,
                   fmt::format("expected a number above 0 and at most {:g}, found {}", widest, value));
    }
    entry.known.*limit.member = value;
  }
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
  }
  return text;
}

std::string baseline_name(const EngineRecord& engine) {
  return lower_case(engine.spec).starts_with("exec:") && !engine.info.name.empty() ? engine.info.name
                                                                                   : engine.spec;
}

std::optional<KnownFailure> find_known(const Baseline& baseline, const std::string& engine,
                                       const Result& result) {
  const std::string section = section_for(baseline, engine);
  const auto found = std::ranges::find(baseline.entries, std::tie(section, result.kind, result.name), key_of);
  return found == baseline.entries.end() ? std::nullopt : std::optional(found->known);
}

void update_known(Baseline& baseline, const std::string& engine, const Result& result, bool independent) {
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
  KnownFailure known = fit_band(result, independent);
  known.reason = own == entries.end() ? first_reason(result) : own->known.reason;
  if (own == entries.end()) {
    entries.push_back({engine, result.kind, result.name, known});
  } else {
    own->known = known;
  }
}

}  // namespace slipcheck
