#include "reports/html/charts.hpp"

#include <algorithm>
#include <cmath>

#include "reports/wording.hpp"

namespace slipcheck::reports {
namespace {

constexpr const char* ratio_label = "error over allowance";

// A logarithmic axis has no place for 0 or infinity, so ratios beyond these are drawn on them.
double plotted(double ratio) { return std::clamp(ratio, 1e-6, 1e9); }

Curve guide(const std::string& name, std::vector<double> x, std::vector<double> y) {
  return {{name, true, std::move(x), std::move(y)}};
}

// In rising order.
std::vector<double> all_x(const Chart& chart) {
  std::vector<double> all;
  for (const Curve& curve : chart.curves) all.insert(all.end(), curve.points.x.begin(), curve.points.x.end());
  std::ranges::sort(all);
  return all;
}

// If a linear axis would crowd half of the points into a tenth of its length, their sizes go on a
// logarithmic one, of at most six decades.
void spread_out(Chart& chart) {
  std::vector<double> sizes = all_x(chart);
  std::erase(sizes, 0.0);
  if (sizes.empty()) return;
  const bool is_signed = sizes.front() < 0;
  for (double& size : sizes) size = std::abs(size);
  std::ranges::sort(sizes);
  if (sizes[sizes.size() / 2] >= sizes.back() / 10) return;

  chart.x = {is_signed ? "|" + chart.x.label + "|" : chart.x.label, true};
  const double least = std::max(sizes.front(), sizes.back() * 1e-6);
  for (Curve& curve : chart.curves) {
    for (double& x : curve.points.x) x = std::max(std::abs(x), least);
  }
}

// Bars cannot be overlaid, so they share a chart only if they are the same.
bool belongs(const Study& study, const StudyGroup& group) {
  const Study& first = *group.studies.front();
  return study.finding == first.finding && (study.kind != Study::Kind::bars || study == first);
}

}  // namespace

int key_of(const Record& record, const std::string& engine) {
  return static_cast<int>(std::ranges::find(record.engines, engine, &EngineRecord::spec) -
                          record.engines.begin());
}

Chart driver_chart(const MatrixRow& law) {
  Chart chart{.y = {ratio_label, true}};
  for (std::size_t engine = 0; engine < law.cells.size(); ++engine) {
    const Result* result = law.cells[engine];
    if (result == nullptr) continue;
    chart.x.label = result->driver;
    Curve curve{{result->engine}, static_cast<int>(engine), Curve::Look::dots};
    for (const Sample& sample : result->tally.samples) {
      if (!std::isfinite(sample.driver)) continue;
      curve.points.x.push_back(sample.driver);
      curve.points.y.push_back(plotted(sample.ratio));
    }
    chart.curves.push_back(curve);
  }
  spread_out(chart);
  const std::vector<double> drivers = all_x(chart);
  if (!drivers.empty()) chart.curves.push_back(guide("allowance", {drivers.front(), drivers.back()}, {1, 1}));
  return chart;
}

Chart distribution_chart(const MatrixRow& law) {
  Chart chart{.x = {ratio_label, true}, .y = {"trials within it (%)"}};
  for (std::size_t engine = 0; engine < law.cells.size(); ++engine) {
    const Result* result = law.cells[engine];
    if (result == nullptr || result->tally.ratios.count() == 0) continue;
    const Distribution& ratios = result->tally.ratios;
    Curve curve{{result->engine}, static_cast<int>(engine)};
    std::int64_t within = 0;
    const auto rise = [&](double ratio, std::int64_t count) {
      if (curve.points.x.empty()) curve.points = {result->engine, false, {plotted(ratio)}, {0}};
      within += count;
      curve.points.x.push_back(plotted(ratio));
      curve.points.y.push_back(100.0 * static_cast<double>(within) / static_cast<double>(ratios.count()));
    };
    if (ratios.zeros > 0) rise(0, ratios.zeros);
    for (const auto& [bin, count] : ratios.bins) rise(std::min(Distribution::edge(bin), ratios.worst), count);
    chart.curves.push_back(curve);
  }
  chart.curves.push_back(guide("allowance", {1, 1}, {0, 100}));
  return chart;
}

std::vector<StudyGroups> studies_of(const Record& record) {
  std::vector<StudyGroups> all;
  for (const EngineRecord& engine : record.engines) {
    for (const Study& study : engine.studies) {
      auto groups =
          std::ranges::find(all, study.name, [](const StudyGroups& g) { return g[0].studies[0]->name; });
      if (groups == all.end()) groups = all.emplace(groups);
      auto group = std::ranges::find_if(*groups, [&](const StudyGroup& g) { return belongs(study, g); });
      if (group == groups->end()) group = groups->emplace(group);
      group->engines.push_back(engine.spec);
      group->keys.push_back(key_of(record, engine.spec));
      group->studies.push_back(&study);
    }
  }
  return all;
}

Chart study_chart(const StudyGroups& groups, std::optional<std::size_t> only) {
  const Study& first = *groups[only.value_or(0)].studies[0];
  const bool bars = first.kind == Study::Kind::bars;
  Chart chart{first.kind, first.x, first.y, {}, bars};
  int bar_key = 0;  // counts empty series too, so that a share has one colour in every chart
  const auto add = [&](const StudySeries& series, const std::string& engine, int engine_key) {
    const int key = bars ? bar_key++ : engine_key;
    const auto same = [&](const Curve& curve) { return curve.points.name == series.name; };
    if (series.x.empty() || ((series.guide || bars) && std::ranges::any_of(chart.curves, same))) return;
    Curve curve{series, key};
    if (!series.guide && !bars) curve.points.name = joined({engine, series.name}, ": ");
    if (!series.guide && series.x.size() <= 16) curve.look = Curve::Look::marked_line;
    chart.curves.push_back(curve);
  };
  for (std::size_t g = 0; g < groups.size(); ++g) {
    if (only && *only != g) continue;
    for (std::size_t e = 0; e < groups[g].engines.size(); ++e) {
      for (const StudySeries& series : groups[g].studies[e]->series)
        add(series, groups[g].engines[e], groups[g].keys[e]);
    }
  }
  return chart;
}

}  // namespace slipcheck::reports
