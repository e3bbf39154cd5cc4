#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "reports/escape.hpp"
#include "reports/notices.hpp"
#include "reports/overview.hpp"
#include "reports/reports.hpp"
#include "reports/wording.hpp"

namespace slipcheck {
namespace {

using namespace reports;

constexpr std::size_t widest_name = 44;  // a longer one pushes only its own line out

std::string painted(const TerminalStyle& style, const char* code, const std::string& text) {
  return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
}

const char* colour_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::pass:
    case Verdict::fixed:
      return "32";
    case Verdict::fail:
      return "1;31";
    case Verdict::error:
      return "1;35";
    case Verdict::unsupported:
      return "2";
    default:
      return "33";
  }
}

// Capitals mark what stops the gate where there is no colour.
std::string verdict_word(const TerminalStyle& style, Verdict verdict, std::size_t width = 0) {
  const char* word = verdict == Verdict::fail    ? "FAIL"
                     : verdict == Verdict::error ? "ERROR"
                                                 : name_of(verdict);
  return painted(style, colour_of(verdict), fmt::format("{:<{}}", word, width));
}

struct Row {
  Verdict verdict = Verdict::pass;
  std::string name, worst, detail;
};

Row row_of(const Result& result) {
  const bool explained = !needs_attention(result) && !shows_scenes(result);  // the others follow in full
  return {result.verdict, one_line(result.name),
          result.tally.judged > 0 ? ratio_text(result.tally.ratios.worst) : "",
          one_line(joined(
              {result.kind == Kind::law && result.verdict != Verdict::unsupported ? trials_text(result) : "",
               pairing_text(result), explained ? clipped(remark(result), 200) : ""},
              "; "))};
}

// Beside laws, the cases that passed share one row.
std::vector<Row> rows_of(const std::vector<const Result*>& results) {
  const bool has_laws = std::ranges::count(results, Kind::law, &Result::kind) > 0;
  std::vector<Row> rows;
  std::int64_t folded = 0;
  double worst = 0;
  for (const Result* result : results) {
    if (has_laws && result->kind == Kind::case_file && result->verdict == Verdict::pass) {
      ++folded;
      worst = std::max(worst, result->tally.ratios.worst);
    } else {
      rows.push_back(row_of(*result));
    }
  }
  if (folded > 0) rows.push_back({Verdict::pass, counted(folded, "case"), ratio_text(worst), ""});
  return rows;
}

std::string engine_table(const Record& record, const std::string& spec, const TerminalStyle& style) {
  const std::vector<Row> rows = rows_of(results_of(record, spec));
  std::size_t verdict_width = 0, name_width = 0;
  for (const Row& row : rows) {
    verdict_width = std::max(verdict_width, std::string_view(name_of(row.verdict)).size());
    name_width = std::max(name_width, std::min(row.name.size(), widest_name));
  }
  std::string text = fmt::format("{}  {}\n", painted(style, "1", one_line(engine_label(record, spec))),
                                 painted(style, "2", "(worst error over allowance)"));
  for (const Row& row : rows) {
    std::string line = fmt::format("  {}  {:<{}}  {:>7}  {}", verdict_word(style, row.verdict, verdict_width),
                                   row.name, name_width, row.worst, row.detail);
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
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
      "{}  {}  {}\n{}", verdict_word(style, result.verdict), painted(style, "1", one_line(result.name)),
      one_line(engine_label(record, result.engine)), field_lines(result_fields(result, folder), "  "));
}

std::string terminal_summary(const Record& record, const TerminalStyle& style,
                             const std::filesystem::path& folder) {
  std::vector<std::string> blocks;
  blocks.reserve(record.engines.size());
  for (const EngineRecord& engine : record.engines)
    blocks.push_back(engine_table(record, engine.spec, style));
  for (const Result& result : record.results) {
    if (needs_attention(result) || shows_scenes(result))
      blocks.push_back(terminal_result(record, result, style, folder));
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
