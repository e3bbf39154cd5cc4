#include <fmt/format.h>

#include <algorithm>

#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/notices.hpp"
#include "reports/overview.hpp"
#include "reports/reports.hpp"
#include "reports/sizes.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {
namespace {

// Each section of the summary has a share of the 1 MiB, so that none can crowd out the rest.
constexpr std::size_t section_bytes = 120'000;

// As many whole items as fit, under a heading; nothing if there are none.
std::string section(const std::string& heading, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = heading + '\n';
  std::int64_t left_out = 0;
  for (const std::string& item : items) {
    if (left_out == 0 && text.size() + item.size() <= section_bytes) {
      text += item;
    } else {
      ++left_out;
    }
  }
  if (left_out > 0)
    text += fmt::format("\n{} more left out; index.html has them all.\n", counted(left_out, ""));
  return text;
}

std::string subject_of(const Record& record, const Result& result) {
  return inline_text(result.name) + " on " + inline_text(engine_label(record, result.engine));
}

std::string change_section(const Record& record) {
  const std::string against = inline_text(compared_against(record));
  if (against.empty()) return "";
  std::vector<std::string> items;
  for (const Change& change : changes_in(record)) {
    items.push_back(fmt::format("- {} {}: {}\n", symbol_of(change.result->verdict),
                                subject_of(record, *change.result), inline_text(change.text)));
  }
  if (!items.empty()) return section(fmt::format("## Changes against {}\n", against), items);
  const std::string none = no_change_text(record);
  return none.empty() ? "" : inline_text(none) + '\n';
}

// All share the room of one section.
std::string notice_sections(const Record& record) {
  std::vector<std::string> items;
  for (const Notice& notice : notices_of(record)) {
    items.push_back(fmt::format("\n{}:\n\n", inline_text(notice.title)));
    for (const std::string& line : notice.lines) items.push_back(fmt::format("- {}\n", inline_text(line)));
  }
  return section("## Scope of this run", items);
}

std::string finding_item(const Record& record, const Ranked& ranked) {
  std::string text = fmt::format("\n**{}. {}** ({})\n\n", ranked.number, inline_text(ranked.finding->title),
                                 extent_text(record, *ranked.finding));
  std::string replay;
  for (const Field& field : finding_story(record, *ranked.finding)) {
    if (field.content == Field::Content::command) {
      replay = '\n' + code_block(one_line(field.text), "sh");
    } else {
      text += fmt::format("- {}: {}\n", field.label, inline_text(field.text));
    }
  }
  return text + replay;
}

std::string finding_section(const Record& record) {
  std::vector<std::string> items;
  for (const EngineRecord& engine : record.engines) {
    if (findings_of(record, engine.spec).empty()) continue;
    items.push_back(fmt::format("\n### {}: {}\n", inline_text(engine_label(record, engine.spec)),
                                explained_text(record, engine.spec)));
    for (const Ranked& ranked : leading_findings(record, engine.spec))
      items.push_back(finding_item(record, ranked));
    if (const std::string old = old_findings_text(record, engine.spec); !old.empty())
      items.push_back(fmt::format("\n{}.\n", old));
  }
  return section("## Findings\n\nRun the replay commands in the result folder.", items);
}

std::string failure_section(const Record& record) {
  std::vector<std::string> items;
  for (const Result& result : record.results) {
    if (!needs_attention(result)) continue;
    items.push_back(fmt::format("### {} {}\n\n{}\n", symbol_of(result.verdict), subject_of(record, result),
                                code_block(field_lines(result_fields(result)), "text")));
  }
  return section("## Failures\n\nRun the replay commands in the result folder.\n", items);
}

std::string cell_of(const Result* result) {
  if (result == nullptr) return "not run";
  const std::string text =
      joined({symbol_of(result->verdict), verdict_text(*result), inline_text(worst_text(*result))}, " ");
  return needs_attention(*result) ? "**" + text + "**" : text;
}

std::string matrix_section(const Record& record, Kind kind) {
  std::string header = fmt::format("| {} |", name_of(kind)), rule = "|---|";
  for (const EngineRecord& engine : record.engines) {
    header += fmt::format(" {} |", inline_text(engine.spec));
    rule += "---|";
  }
  std::vector<std::string> items;
  for (const MatrixRow& row : matrix_of(record, kind)) {
    std::string line = fmt::format("| {} |", inline_text(row.name));
    for (const Result* cell : row.cells) line += fmt::format(" {} |", cell_of(cell));
    items.push_back(line + '\n');
  }
  if (!items.empty()) items.front().insert(0, header + '\n' + rule + '\n');
  const std::string warning = kind == Kind::law ? inline_text(unequal_trials_text(record)) : "";
  return section(fmt::format("## {}\n\n{}\n", kind == Kind::law ? "Laws" : "Cases",
                             joined({worst_legend, warning}, " ")),
                 items);
}

std::string known_section(const Record& record) {
  std::vector<std::string> items;
  for (const Result& result : record.results) {
    if (result.verdict != Verdict::known || !result.baseline) continue;
    items.push_back(fmt::format("- {} {}: {}\n", symbol_of(result.verdict), subject_of(record, result),
                                inline_text(result.baseline->reason)));
  }
  return section("## Known failures\n", items);
}

std::string run_section(const Record& record) {
  std::vector<std::string> items;
  items.reserve(record.runs.size());
  for (const RunInfo& run : record.runs) items.push_back(code_block(field_lines(run_fields(run)), "text"));
  return section("## To repeat this\n", items);
}

}  // namespace

}  // namespace slipcheck::reports

namespace slipcheck {

std::string summary_markdown(const Record& record) {
  using namespace reports;
  const Headline headline = headline_of(record);
  return joined({fmt::format("# {} slipcheck: {}\n\n{}\n", symbol_of(headline.verdict), headline.title,
                             headline.counts),
                 finding_section(record), change_section(record), notice_sections(record),
                 failure_section(record), matrix_section(record, Kind::law),
                 matrix_section(record, Kind::case_file), known_section(record), run_section(record)},
                "\n");
}

}  // namespace slipcheck
