#include "io/files.hpp"

#include "reports/reports.hpp"

namespace slipcheck {

std::vector<OwnFile> report_files() {
  constexpr auto none = std::string_view::npos;
  return {{"junit.xml",
           [](std::string_view text) { return text.find("\n<testsuites name=\"slipcheck\" ") != none; }},
          {"summary.md",
           [](std::string_view text) {
             // After the sign of the verdict, which takes up to three bytes.
             return text.starts_with("# ") && text.substr(0, 17).find(" slipcheck: ", 3) != none;
           }},
          {"index.html", [](std::string_view text) {
             return text.find("<link rel=\"icon\" href=\"data:,\">\n<title>slipcheck: ") != none;
           }}};
}

void write_reports(const Record& record, std::string_view results_json, const std::filesystem::path& folder) {
  const std::string junit = junit_xml(record), summary = summary_markdown(record), page = index_html(record);
  write_files_atomically({{folder / "results.json", results_json},
                          {folder / "junit.xml", junit},
                          {folder / "summary.md", summary},
                          {folder / "index.html", page}});
}

}  // namespace slipcheck
