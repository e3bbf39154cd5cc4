#include "reports/notices.hpp"

#include <algorithm>
#include <map>

#include "properties/result/coverage.hpp"
#include "reports/overview.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {
namespace {

// An engine that loses a shape loses many laws and cases for the one reason, which is given once.
std::vector<std::string> shortfalls_of(const Record& record, const EngineRecord& engine) {
  std::vector<std::string> lines = coverage_gaps(record, engine);
  std::map<std::string, std::vector<std::string>> names_by_loss;
  for (const Result* result : results_of(record, engine.spec)) {
    if (!result->lost.empty()) names_by_loss[result->lost].push_back(result->name);
  }
  for (const auto& [loss, names] : names_by_loss) lines.push_back(joined(names, ", ") + ": " + loss);
  return lines;
}

std::vector<std::string> ungated_of(const Record& record, const EngineRecord& engine) {
  std::vector<std::string> laws, cases;
  for (const Result* result : results_of(record, engine.spec)) {
    if (!result->gated) (result->kind == Kind::law ? laws : cases).push_back(result->name);
  }
  std::vector<std::string> lines;
  if (!laws.empty()) lines.push_back("laws: " + joined(laws, ", "));
  if (!cases.empty()) lines.push_back("cases: " + joined(cases, ", "));
  if (!engine.not_yet_gated.empty())
    lines.push_back("shape pairs and features: " + joined(engine.not_yet_gated, ", "));
  return lines;
}

}  // namespace

std::vector<Notice> notices_of(const Record& record) {
  const bool is_diff = !old_engine_of(record).empty();
  Notice shortfalls{"Too little was judged"};
  Notice ungated{is_diff ? "Not compared, since the old engine lacks them"
                         : "Newer than the baseline, so not yet gated until --update-baseline"};
  Notice remarks{is_diff ? "About the two engines" : "About the baseline"};
  for (const EngineRecord& engine : record.engines) {
    const auto add_lines = [&](Notice& notice, const std::vector<std::string>& lines) {
      for (const std::string& line : lines)
        notice.lines.push_back(record.engines.size() > 1 ? engine.spec + ": " + line : line);
    };
    add_lines(shortfalls, shortfalls_of(record, engine));
    add_lines(ungated, ungated_of(record, engine));
    if (record.baseline_updates.empty()) add_lines(remarks, engine.remarks);
  }
  const std::string file = record.runs.empty() ? "the baseline" : record.runs[0].baseline;
  Notice profiles{"Profile"};
  for (const RunInfo& run : record.runs) {
    const std::string line = profile_text(run);
    if (run.profile && std::ranges::count(profiles.lines, line) == 0) profiles.lines.push_back(line);
  }
  std::vector<Notice> notices{
      profiles, remarks, ungated, {"Updated in " + file, record.baseline_updates}, shortfalls};
  std::erase_if(notices, [](const Notice& notice) { return notice.lines.empty(); });
  return notices;
}

}  // namespace slipcheck::reports
