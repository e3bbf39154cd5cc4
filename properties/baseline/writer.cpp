#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/toml_table.hpp"
#include "properties/baseline/digest.hpp"
#include "properties/baseline/file.hpp"
#include "properties/baseline/layout.hpp"

namespace slipcheck {
namespace {

// Appends the lines of one table.
class TableWriter {
 public:
  TableWriter(std::vector<AnchoredText>& lines, const char* header, std::string title)
      : lines_(lines), title_(std::move(title)) {
    lines_.push_back({{title_, ""}, fmt::format("[[{}]]", header)});
  }

  void value(const char* key, const std::string& toml) {
    lines_.push_back({{title_, key}, key + (" = " + toml)});
  }
  void text(const char* key, const std::string& words) { value(key, toml_string(words)); }

  // As many items to a line as fit.
  void list(const char* key, const std::vector<std::string>& items) {
    constexpr std::size_t width = 116;
    std::string toml = "[";
    std::size_t column = width;
    for (const std::string& item : items) {
      if (column + item.size() + 2 > width) {
        toml += "\n ";
        column = 1;
      }
      toml += ' ' + item + ',';
      column += item.size() + 2;
    }
    value(key, toml + (items.empty() ? "]" : "\n]"));
  }

  void texts(const char* key, std::vector<std::string> items) {
    for (std::string& item : items) item = toml_string(item);
    list(key, items);
  }

 private:
  std::vector<AnchoredText>& lines_;
  std::string title_;
};

void write(std::vector<AnchoredText>& lines, const BaselineEntry& entry) {
  TableWriter table(lines, "known", layout::title_of(entry));
  table.text("engine", entry.engine);
  table.text(name_of(entry.kind), entry.name);
  table.text("reason", entry.known.reason);
  for (const layout::Limit& limit : layout::band_limits) {
    const double value = entry.known.*limit.member;
    if (value != KnownFailure{}.*limit.member) table.value(limit.key, toml_number(value));
  }
  std::vector<std::string> checks;
  checks.reserve(entry.known.max_by_check.size());
  for (const auto& [check, most] : entry.known.max_by_check)
    checks.push_back(fmt::format("{{ measure = {}, max = {} }}", toml_string(check), toml_number(most)));
  if (!checks.empty()) table.list("checks", checks);
  if (!entry.fitted_to.empty()) table.text("fitted_to", entry.fitted_to);
  if (!entry.fitted_to.empty() && entry.max_worst_there < unbounded_ratio)
    table.value("max_worst_there", toml_number(entry.max_worst_there));
}

void write(std::vector<AnchoredText>& lines, const Scope& scope) {
  TableWriter table(lines, "scope", layout::title_of(scope));
  table.text("engine", scope.engine);
  table.text("precision", scope.precision == Precision::float32 ? "float32" : "float64");
  table.value("iteration_tolerance", toml_number(scope.iteration_tolerance));
  if (!scope.profile_values.empty()) {
    table.text("profile", scope.profile);
    table.text("profile_values", scope.profile_values);
  }
  table.texts("pairs", scope.pairs);
  table.texts("features", scope.features);
  for (const layout::ScopeList& list : layout::scope_lists) {
    std::vector<std::string> names;
    for (const auto& [key, judged] : scope.judged) {
      if (key.first == list.kind && judged == list.judged) names.push_back(key.second);
    }
    if (!names.empty()) table.texts(list.key, names);
  }
  std::vector<std::string> folders;
  for (auto [path, cases] : scope.folders) {
    for (std::string& name : cases) name = toml_string(name);
    folders.push_back(
        fmt::format("{{ path = {}, cases = [{}] }}", toml_string(path), fmt::join(cases, ", ")));
  }
  if (!folders.empty()) table.list("folders", folders);
}

void write(std::vector<AnchoredText>& lines, const RememberedTrials& trials) {
  TableWriter table(lines, "trials", layout::title_of(trials));
  table.text("engine", trials.engine);
  table.text("law", trials.law);
  table.text("seed", std::to_string(trials.seed));  // TOML's integers end at half the seeds
  std::vector<std::string> blocks;
  blocks.reserve(trials.digests.size());
  for (std::size_t block = 0; block < trials.digests.size(); ++block)
    blocks.push_back(trials.digests[block] + ' ' +
                     trials.marks.substr(block * trials_per_digest, trials_per_digest));
  table.texts("marks", blocks);
}

}  // namespace

std::string format_baseline(const Baseline& baseline) {
  std::vector<AnchoredText> lines{{{"", "format"}, fmt::format("format = {}", layout::newest_format)}};
  for (const BaselineEntry& entry : baseline.entries) write(lines, entry);
  for (const Scope& scope : baseline.scopes) write(lines, scope);
  for (const RememberedTrials& trials : baseline.trials) write(lines, trials);
  return std::string(layout::preamble) + text_with_comments(lines, baseline.comments);
}

}  // namespace slipcheck
