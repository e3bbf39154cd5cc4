#include "reports/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/case_file.hpp"
#include "reports/escape.hpp"
#include "reports/notices.hpp"
#include "reports/overview.hpp"
#include "reports/reports.hpp"
#include "reports/wording.hpp"
#include "scene/materials.hpp"

namespace slipcheck::reports {
namespace {

// Each section of the summary has a share of the 1 MiB, so that none can crowd out the rest.
constexpr std::size_t section_bytes = 140'000;

std::string inline_text(std::string_view text) { return escape_markdown(clipped(text, 1000)); }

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
  const std::string text = joined({symbol_of(result->verdict), name_of(result->verdict),
                                   result->tally.judged > 0 ? ratio_text(result->tally.ratios.worst) : ""},
                                  " ");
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
  return section(
      fmt::format("## {}\n\nEach number is the worst error over its allowance; above 1 is a violation.\n",
                  kind == Kind::law ? "Laws" : "Cases"),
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

std::string bug_report(const Record& record, const Result& result, const Failure& failure) {
  const Example& example = failure.simplest;
  const auto point = [](const char* label, const std::string& text) {
    return text.empty() ? "" : fmt::format("- **{}:** {}\n", label, inline_text(text));
  };
  const std::string file =
      example.file.empty() ? result.name + ".toml" : std::filesystem::path(example.file).filename().string();
  const std::string found_with = record.runs.empty() ? "" : " " + record.runs[0].version;
  return joined(
      {fmt::format("### Violation of {}\n", subject_of(record, result)),
       point("Expected", result.statement) + point("Measured", measure_text(example.measure)) +
           point("Contact", example.measure.contact) + point("Likely cause", example.measure.cause) +
           point("How often", result.kind == Kind::law ? trials_text(result) : ""),
       fmt::format("The scene is in SI units; {}. Save it as {}:\n",
                   has_materials(example.saved.scene)
                       ? "a body without its own friction or restitution has the world's"
                       : "friction and restitution are the combined values for each pair",
                   inline_text(file)),
       code_block(format_case(example.saved), "toml"),
       fmt::format("To replay it with slipcheck{}:\n", inline_text(found_with)),
       code_block(replay_command(result, file), "sh")},
      "\n");
}

}  // namespace slipcheck::reports

namespace slipcheck {

std::string summary_markdown(const Record& record) {
  using namespace reports;
  const Headline headline = headline_of(record);
  return joined({fmt::format("# {} slipcheck: {}\n\n{}\n", symbol_of(headline.verdict), headline.title,
                             headline.counts),
                 change_section(record), notice_sections(record), failure_section(record),
                 matrix_section(record, Kind::law), matrix_section(record, Kind::case_file),
                 known_section(record), run_section(record)},
                "\n");
}

}  // namespace slipcheck
