#include "accuracy/explain/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "accuracy/explain/conclusion.hpp"
#include "io/text/text.hpp"

namespace slipcheck {
namespace {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

std::string signed_cell(double value) { return value == 0 ? "0" : fmt::format("{:+.3g}", value); }

// Every budget of an explanation has the same shares and reruns.
Row heading(const ErrorBudget& budget) {
  Row row{"measure", "unit", "measured", "expected", "total"};
  for (const Share& share : shares) {
    if (budget.*share.member) row.emplace_back(share.key);
  }
  for (const Rerun& rerun : budget.reruns) row.push_back("total with " + printable(rerun.change));
  return row;
}

Row cells(const ErrorBudget& budget) {
  Row row{printable(budget.measure) + (budget.when.empty() ? "" : " ") + budget.when, budget.unit,
          fmt::format("{:.7g}", budget.measured), fmt::format("{:.7g}", budget.expected),
          signed_cell(budget.total)};
  for (const Share& share : shares) {
    if (const std::optional<double>& value = budget.*share.member) row.push_back(signed_cell(*value));
  }
  for (const Rerun& rerun : budget.reruns) row.push_back(signed_cell(rerun.error));
  return row;
}

// The first column to the left, and the rest to the right.
std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

Json number_or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json json_of(const ErrorBudget& budget) {
  Json json{{"measure", budget.measure},
            {"when", budget.when},
            {"unit", budget.unit},
            {"measured", budget.measured},
            {"expected", budget.expected},
            {"expected_from", budget.expected_is_limit ? "refinement" : "case"},
            {"allowance", number_or_null(budget.allowance)},
            {"total", budget.total}};
  for (const Share& share : shares) json[share.key] = number_or_null(budget.*share.member);
  json["reruns"] = Json::array();
  for (const Rerun& rerun : budget.reruns)
    json["reruns"].push_back({{"change", rerun.change}, {"total", rerun.error}});
  return json;
}

}  // namespace

std::string format_table(const Explanation& explanation) {
  std::string text =
      fmt::format("{} on {}\n\n", printable(explanation.case_name), printable(explanation.engine));
  if (!explanation.budgets.empty()) {
    std::vector<Row> rows{heading(explanation.budgets.front())};
    for (const ErrorBudget& budget : explanation.budgets) rows.push_back(cells(budget));
    text += aligned(rows) + '\n';
  }
  for (const std::string& note : explanation.notes) text += "note: " + note + '\n';
  return text + explanation.conclusion + '\n';
}

std::string format_json(const Explanation& explanation) {
  Json json{{"format", 1},
            {"case", explanation.case_name},
            {"engine", explanation.engine},
            {"budgets", Json::array()}};
  for (const ErrorBudget& budget : explanation.budgets) json["budgets"].push_back(json_of(budget));
  json["notes"] = explanation.notes;
  json["conclusion"] = explanation.conclusion;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace slipcheck
