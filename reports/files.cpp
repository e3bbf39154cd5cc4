#include "io/files.hpp"

#include "reports/reports.hpp"

namespace slipcheck {

void write_reports(const Record& record, std::string_view results_json, const std::filesystem::path& folder) {
  const std::string junit = junit_xml(record), summary = summary_markdown(record), page = index_html(record);
  write_files_atomically({{folder / "results.json", results_json},
                          {folder / "junit.xml", junit},
                          {folder / "summary.md", summary},
                          {folder / "index.html", page}});
}

}  // namespace slipcheck
