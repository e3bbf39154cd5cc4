// Fills reports/page/sweep.mustache.

#include <algorithm>

#include "reports/html/figures.hpp"
#include "reports/html/view.hpp"
#include "reports/sweep_table.hpp"

namespace slipcheck::reports {
namespace {

// Each point is labelled with its row. The line joins those that no other setting beats in both score and
// cost.
Chart accuracy_against_cost(const Sweep& sweep) {
  Curve settings{.points = {.name = "settings"}, .look = Curve::Look::dots};
  Curve front{.points = {.name = "dashed: the best for their cost", .guide = true}, .key = reference_key};
  for (const SweepSetting& setting : sweep.settings) {
    if (setting.trials == 0) continue;
    settings.points.x.push_back(setting.cost);
    settings.points.y.push_back(setting.score);
    settings.points.labels.push_back(fmt::format("#{}", &setting - sweep.settings.data() + 1));
    if (!front.points.x.empty() && setting.cost >= front.points.x.back()) continue;
    front.points.x.push_back(setting.cost);
    front.points.y.push_back(setting.score);
  }
  const auto spans_decades = [](const std::vector<double>& values) {
    return !values.empty() && std::ranges::min(values) > 0 &&
           std::ranges::max(values) > 10 * std::ranges::min(values);
  };
  return {.x = {"cost (" + sweep.cost_unit + ")", spans_decades(settings.points.x)},
          .y = {"score (lower is better)", spans_decades(settings.points.y)},
          .curves = {settings, front},
          .legend = true};
}

}  // namespace

Data sweep_view(const Record& record) {
  if (!record.sweep) return false;
  const Sweep& sweep = *record.sweep;
  const SweepTable table = sweep_table(sweep);
  List headings, rows, methods;
  for (const std::string& heading : table.headings) headings.emplace_back(one_line(heading));
  for (const std::vector<TableCell>& row : table.rows) {
    List cells;
    for (const TableCell& cell : row)
      cells.emplace_back(Object{{"words", one_line(cell.text)}, {"exceeds", cell.exceeds}});
    rows.emplace_back(Object{{"cells", cells}});
  }
  for (const SweepColumn& column : sweep.columns) {
    if (std::ranges::count(table.headings, column.title) > 0)
      methods.emplace_back(Object{{"title", one_line(column.title)}, {"method", one_line(column.method)}});
  }
  return Object{{"headings", headings},
                {"rows", rows},
                {"methods", methods},
                {"advice", Object{{"fields", fields_view(sweep_advice(sweep))}}},
                {"legend", Object{{"fields", fields_view(sweep_legend(sweep))}}},
                {"label", "Accuracy against cost"},
                {"chart", chart_json(accuracy_against_cost(sweep))}};
}

}  // namespace slipcheck::reports
