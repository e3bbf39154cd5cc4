#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/overview.hpp"
#include "reports/sizes.hpp"
#include "reports/terminal/parts.hpp"
#include "reports/terminal/text.hpp"

namespace slipcheck::reports {
namespace {

constexpr std::size_t widest_name = 44;  // a longer one pushes only its own line out

struct Row {
  const Result* result = nullptr;  // or the first of those that share the row
  std::string name, worst, detail;
  std::vector<std::string> cases{};  // that share the row, and are named in place of `detail`
};

// Without the words that the verdict's column has already.
std::string reason_of(const Result& result) {
  const std::string text = remark(result);
  return result.out_of_range ? text.substr(std::min(text.size(), text.find(':') + 2)) : text;
}

Row row_of(const Record& record, const Result& result) {
  const bool explained = !needs_attention(result) && !shows_scenes(result);  // the others have a block for it
  const Example* worst = worst_trial(result);
  return {&result, one_line(result.name),
          result.tally.judged > 0 ? ratio_text(result.tally.ratios.worst) : "",
          one_line(joined(
              {result.kind == Kind::law && result.verdict != Verdict::unsupported ? trials_text(result) : "",
               worst == nullptr ? "" : "worst " + error_text(worst->measure), finding_numbers(record, result),
               pairing_text(result), explained ? clipped(reason_of(result), 200) : ""},
              "; "))};
}

// Whether the cases with this verdict share a row, in a table that has laws too.
bool share_a_row(Verdict verdict, std::size_t cases, const TerminalStyle& style) {
  constexpr std::size_t most_apart = 3;
  const bool is_common =
      verdict == Verdict::fail || verdict == Verdict::known || verdict == Verdict::unsupported;
  return verdict == Verdict::pass || (is_common && cases > most_apart && !style.details);
}

Row shared_row(const std::vector<const Result*>& cases) {
  Row row{.result = cases.front(), .name = counted(std::ssize(cases), "case")};
  double worst = 0;
  for (const Result* result : cases) {
    worst = std::max(worst, result->tally.ratios.worst);
    if (row.result->verdict != Verdict::pass && !row.result->out_of_range)
      row.cases.push_back(one_line(result->name));
  }
  if (row.result->verdict != Verdict::unsupported) row.worst = ratio_text(worst);
  return row;
}

std::vector<Row> rows_of(const Record& record, const std::string& engine, const TerminalStyle& style) {
  const std::vector<const Result*> results = results_of(record, engine);
  const bool has_laws = std::ranges::count(results, Kind::law, &Result::kind) > 0;
  const auto standing = [](const Result* result) { return std::pair(result->verdict, result->out_of_range); };
  std::map<std::pair<Verdict, bool>, std::vector<const Result*>> sharing;
  for (const Result* result : results) {
    if (has_laws && result->kind == Kind::case_file) sharing[standing(result)].push_back(result);
  }
  std::erase_if(sharing, [&](const auto& cases) {
    return !share_a_row(cases.first.first, cases.second.size(), style);
  });
  std::vector<Row> rows;
  for (const Result* result : results) {
    if (result->kind == Kind::law || !sharing.contains(standing(result)))
      rows.push_back(row_of(record, *result));
  }
  for (const Verdict verdict : verdicts_by_gravity) {
    for (const bool out_of_range : {false, true}) {
      if (sharing.contains({verdict, out_of_range}))
        rows.push_back(shared_row(sharing[{verdict, out_of_range}]));
    }
  }
  return rows;
}

// As many of the names as fit on two lines.
std::string case_names(const std::vector<std::string>& names, std::size_t indent) {
  const auto first = [&](std::size_t count) { return wrapped(listed(names, count), indent); };
  std::size_t count = 1;
  while (count < names.size() && std::ranges::count(first(count + 1), '\n') <= 2) ++count;
  return first(count);
}

}  // namespace

std::string engine_table(const Record& record, const std::string& engine, const TerminalStyle& style) {
  const std::vector<Row> rows = rows_of(record, engine, style);
  std::size_t verdict_width = 0, name_width = 0;
  for (const Row& row : rows) {
    verdict_width = std::max(verdict_width, std::string_view(verdict_text(*row.result)).size());
    name_width = std::max(name_width, std::min(row.name.size(), widest_name));
  }
  std::string text = fmt::format("{}  {}\n", painted(style, "1", one_line(engine_label(record, engine))),
                                 painted(style, "2", "(worst error over allowance)"));
  for (const Row& row : rows) {
    const std::string middle = fmt::format("  {:<{}}  {:>7}  ", row.name, name_width, row.worst);
    std::string line =
        "  " + verdict_word(style, *row.result, verdict_width) + middle +
        (row.cases.empty() ? row.detail : case_names(row.cases, 2 + verdict_width + columns_in(middle)));
    text += line.erase(line.find_last_not_of(" \n") + 1) + '\n';
  }
  return text;
}

}  // namespace slipcheck::reports
