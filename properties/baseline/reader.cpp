#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/text/numbers.hpp"
#include "io/toml_table.hpp"
#include "properties/baseline/digest.hpp"
#include "properties/baseline/file.hpp"
#include "properties/baseline/first_format.hpp"
#include "properties/baseline/layout.hpp"
#include "properties/result/marks.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

double read_limit(const TomlTable& table, const char* key, double most) {
  const double value = table.number(key);
  if (value > 0 && value <= most) return value;
  table.refuse(key, fmt::format("expected a number above 0 and at most {:g}, found {}", most, value));
}

BaselineEntry read_entry(const TomlTable& table) {
  table.allow_only({"engine", "law", "case", "reason", "min_share", "max_share", "max_typical", "max_worst",
                    "checks", "fitted_to", "max_worst_there"});
  if (table.has("law") == table.has("case")) table.refuse("", "expected either 'law' or 'case'");
  BaselineEntry entry{.engine = table.text("engine"), .kind = table.has("law") ? Kind::law : Kind::case_file};
  entry.name = table.text(name_of(entry.kind));
  try {
    if (entry.kind == Kind::law) entry.name = find_law(entry.name).name;
  } catch (const InputError& error) {
    table.refuse("law", error.what());
  }
  entry.known.reason = table.text("reason");
  for (const layout::Limit& limit : layout::band_limits) {
    if (table.has(limit.key)) entry.known.*limit.member = read_limit(table, limit.key, limit.most);
  }
  if (entry.kind == Kind::law && table.has("checks")) table.refuse("checks", "only a case has checks");
  for (const TomlTable& check : table.tables("checks")) {
    check.allow_only({"measure", "max"});
    entry.known.max_by_check[check.text("measure")] = read_limit(check, "max", unbounded_ratio);
  }
  if (table.has("max_worst_there"))
    entry.max_worst_there = read_limit(table, "max_worst_there", unbounded_ratio);
  entry.fitted_to = table.has("max_worst_there") ? table.text("fitted_to") : table.text("fitted_to", "");
  return entry;
}

// Names here need not be known: a later release, or another program with laws of its own, may have written
// them.
Scope read_scope(const TomlTable& table) {
  table.allow_only({"engine", "pairs", "features", "laws", "unjudged_laws", "cases", "unjudged_cases",
                    "folders", "precision", "iteration_tolerance", "profile", "profile_values"});
  Scope scope{table.text("engine"), table.texts("pairs"), table.texts("features")};
  if (table.has("precision"))
    scope.precision = static_cast<Precision>(table.keyword("precision", {"float32", "float64"}));
  scope.iteration_tolerance = table.number("iteration_tolerance", scope.iteration_tolerance);
  scope.profile = table.text("profile", "");
  scope.profile_values = table.text("profile_values", "");
  for (const TomlTable& folder : table.tables("folders")) {
    folder.allow_only({"path", "cases"});
    scope.folders[folder.text("path")] = folder.texts("cases");
  }
  for (const layout::ScopeList& list : layout::scope_lists) {
    if (!table.has(list.key)) continue;
    for (const std::string& name : table.texts(list.key)) scope.judged[{list.kind, name}] = list.judged;
  }
  return scope;
}

RememberedTrials read_trials(const TomlTable& table) {
  table.allow_only({"engine", "law", "seed", "marks"});
  RememberedTrials trials{table.text("engine"), table.text("law")};
  trials.seed = whole_number(table.describe("seed", "the seed"), table.text("seed"), 0, ~std::uint64_t{0});
  for (const std::string& line : table.texts("marks")) {
    const std::size_t space = line.find(' ');
    const std::string marks = space == std::string::npos ? "" : line.substr(space + 1);
    const bool follows_whole_block = std::ssize(trials.marks) % trials_per_digest == 0;
    if (marks.empty() || std::ssize(marks) > trials_per_digest || !follows_whole_block ||
        !std::all_of(marks.begin(), marks.end(), is_mark)) {
      table.refuse("marks",
                   fmt::format("expected lines of a digest, a space and {} marks, found '{}'; to start "
                               "afresh, delete this table and use --update-baseline",
                               trials_per_digest, printable(line, 30)));
    }
    trials.digests.push_back(line.substr(0, space));
    trials.marks += marks;
  }
  return trials;
}

// Reads every [[key]], and notes where its lines are.
template <class Item>
std::vector<Item> read_all(const TomlTable& file, const char* key, Item (*read)(const TomlTable&),
                           std::map<int, Anchor>& anchors) {
  std::vector<Item> items;
  std::set<std::string> titles;
  for (const TomlTable& table : file.tables(key)) {
    const std::string title = layout::title_of(items.emplace_back(read(table)));
    if (!titles.insert(title).second) table.refuse("", "duplicate: " + title + " is given twice");
    anchors.emplace(table.line_of(""), Anchor{title, ""});
    for (const std::string& own : table.keys())
      anchors.emplace(table.line_of(own), Anchor{title, lower_case(own)});
  }
  return items;
}

bool is_our_own(const TomlComment& comment) {
  const std::string line = '\n' + comment.text + '\n';
  return fmt::format("\n{}{}", layout::preamble, first_format_preamble).find(line) != std::string::npos;
}

}  // namespace

Baseline parse_baseline(std::string_view bytes, const std::string& file_name) {
  const TomlTable file = TomlTable::parse(bytes, file_name);
  file.require_format(layout::newest_format);
  file.allow_only({"format", "known", "scope", "trials"});
  std::map<int, Anchor> anchors{{file.line_of("format"), {"", "format"}}};
  Baseline baseline{read_all(file, "known", read_entry, anchors),
                    read_all(file, "scope", read_scope, anchors),
                    read_all(file, "trials", read_trials, anchors)};
  std::vector<TomlComment> comments = file.comments();
  std::erase_if(comments, is_our_own);
  baseline.comments = anchor_comments(comments, anchors);
  if (file.number("format") == 1) {
    for (BaselineEntry& entry : baseline.entries) entry.known.min_share = first_format_min_share(entry);
  }
  return baseline;
}

}  // namespace slipcheck
