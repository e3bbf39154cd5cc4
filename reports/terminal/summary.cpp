#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "reports/escape.hpp"
#include "reports/notices.hpp"
#include "reports/overview.hpp"
#include "reports/reports.hpp"
#include "reports/terminal/parts.hpp"
#include "reports/terminal/text.hpp"
#include "reports/wording.hpp"

namespace slipcheck {
namespace {

using namespace reports;

// So few results are shown in full even beside findings, as after `--law` or a replay.
constexpr std::size_t few_results = 3;

// A block for each result that the findings do not stand for, and a line that counts the others.
std::vector<std::string> result_blocks(const Record& record, const TerminalStyle& style,
                                       const std::filesystem::path& folder) {
  std::vector<const Result*> notable;
  for (const Result& result : record.results) {
    if (needs_attention(result) || shows_scenes(result)) notable.push_back(&result);
  }
  const bool shows_all = style.details || notable.size() <= few_results;
  std::vector<std::string> blocks;
  std::size_t errors = 0, worse = 0;
  for (const Result* result : notable) {
    const bool has_errors = result->verdict == Verdict::error || result->tally.errors.count > 0;
    if (shows_all || findings_of(record, result->engine).empty() ||
        (has_errors ? ++errors <= few_results : got_worse(record, *result) && ++worse <= few_results)) {
      blocks.push_back(terminal_result(record, *result, style, folder));
    }
  }
  if (const std::int64_t rest = std::ssize(notable) - std::ssize(blocks); rest > 0) {
    blocks.push_back(fmt::format("--details shows {} in full, each with a scene to replay.\n",
                                 counted(rest, blocks.empty() ? "result" : "more result")));
  }
  return blocks;
}

std::string change_list(const Record& record) {
  const std::string against = one_line(compared_against(record));
  if (against.empty()) return "";
  const std::vector<Change> changes = changes_in(record);
  if (const std::string none = no_change_text(record); changes.empty())
    return none.empty() ? "" : one_line(none) + '\n';
  std::string text = fmt::format("Changes against {}:\n", against);
  for (const Change& change : changes) {
    const std::string engine = record.engines.size() > 1 ? " on " + change.result->engine : "";
    text += one_line(fmt::format("  {}{}: {}", change.result->name, engine, change.text)) + '\n';
  }
  return text;
}

}  // namespace

TerminalStyle style_of(std::FILE* stream) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return {isatty(fileno(stream)) == 1 && variable("NO_COLOR").empty() && variable("TERM") != "dumb"};
}

std::string terminal_result(const Record& record, const Result& result, const TerminalStyle& style,
                            const std::filesystem::path& folder) {
  return fmt::format(
      "{}  {}  {}\n{}", verdict_word(style, result), painted(style, "1", one_line(result.name)),
      one_line(engine_label(record, result.engine)), field_lines(result_fields(result, folder), "  "));
}

std::string terminal_summary(const Record& record, const TerminalStyle& style,
                             const std::filesystem::path& folder) {
  std::vector<std::string> blocks;
  if (record.sweep) blocks.push_back(terminal_sweep(*record.sweep, style));
  for (const EngineRecord& engine : record.engines)
    blocks.push_back(finding_list(record, engine.spec, style, folder));
  if (!record.sweep || style.details) {
    for (const EngineRecord& engine : record.engines)
      blocks.push_back(engine_table(record, engine.spec, style));
    blocks.push_back(joined(result_blocks(record, style, folder), "\n"));
  }
  blocks.push_back(change_list(record));
  for (const Notice& notice : notices_of(record)) {
    std::string& text = blocks.emplace_back(one_line(notice.title) + ":\n");
    for (const std::string& line : notice.lines) text += "  " + one_line(line) + '\n';
  }

  const Headline headline = headline_of(record);
  const std::string run = record.runs.size() == 1 ? fmt::format(" (seed {}, {:.1f} s)", record.runs[0].seed,
                                                                record.runs[0].seconds)
                                                  : "";
  blocks.push_back(fmt::format("{}: {}{}\n", painted(style, colour_of(headline.verdict), headline.title),
                               headline.counts, run));
  return joined(blocks, "\n");
}

}  // namespace slipcheck
