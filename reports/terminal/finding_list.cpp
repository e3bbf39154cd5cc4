#include <fmt/format.h>

#include <algorithm>

#include "properties/result/finding_words.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/terminal/parts.hpp"
#include "reports/terminal/text.hpp"

namespace slipcheck::reports {
namespace {

// With the heading, the verdict and the blank lines, that makes 50.
constexpr std::ptrdiff_t lines_for_findings = 43;
constexpr std::size_t always_in_full = 3;

enum class Detail { full, brief, least };

// Short of `full`, the cause and cure share one line, and the size stands beside the title.
Fields fields_at(Detail detail, const Record& record, const Finding& finding,
                 const std::filesystem::path& folder) {
  Fields story = finding_story(record, finding, folder);
  if (detail == Detail::full) return story;
  Fields fields;
  add_field(fields, "cause", joined({diagnosis_text(finding), conditions_text(finding)}, "; "));
  if (detail == Detail::brief && !story.empty() && story.back().content == Field::Content::command)
    fields.push_back(story.back());
  return fields;
}

std::string finding_entry(const Record& record, const Ranked& ranked, Detail detail,
                          const TerminalStyle& style, const std::filesystem::path& folder) {
  constexpr std::size_t title_width = 56;
  const Finding& finding = *ranked.finding;
  const std::string title = one_line(clipped(finding.title, 200));
  const std::string figures =
      joined({extent_text(record, finding), detail == Detail::full ? "" : short_size_text(finding)}, "; ");
  // A long title or long figures take the padding before they pass the screen's edge.
  const std::size_t start =
      std::min(title_width, screen_width - std::min(screen_width, 6 + columns_in(figures)));
  const std::string heading =
      fmt::format("{}{:{}}  {}\n", painted(style, "1", fmt::format("{:>2}  {}", ranked.number, title)), "",
                  start - std::min(start, columns_in(title)), figures);
  return heading + labelled_lines(fields_at(detail, record, finding, folder), 4, style);
}

}  // namespace

std::string finding_list(const Record& record, const std::string& engine, const TerminalStyle& style,
                         const std::filesystem::path& folder) {
  if (findings_of(record, engine).empty()) return "";
  const std::vector<Ranked> shown =
      style.details ? ranked_findings(record, engine) : leading_findings(record, engine);
  std::vector<std::string> entries;
  entries.reserve(shown.size());
  for (const Ranked& ranked : shown)
    entries.push_back(finding_entry(record, ranked, Detail::full, style, folder));

  // The least serious give up their detail first.
  const auto fits = [&] {
    return style.details || std::ranges::count(joined(entries, ""), '\n') <= lines_for_findings;
  };
  for (const Detail detail : {Detail::brief, Detail::least}) {
    for (std::size_t count = shown.size(); count > always_in_full && !fits(); --count)
      entries[count - 1] = finding_entry(record, shown[count - 1], detail, style, folder);
  }

  const std::string old = style.details ? "" : old_findings_text(record, engine);
  const std::string heading =
      fmt::format("{}: {}", one_line(engine_label(record, engine)), explained_text(record, engine));
  return painted(style, "1", heading) + '\n' + joined(entries, "") +
         (old.empty() ? "" : "    " + old + ".\n");
}

}  // namespace slipcheck::reports
