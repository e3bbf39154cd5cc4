#pragma once

// The result record as text for a terminal, and as the files that stand beside results.json.

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "properties/result/out_folder.hpp"

namespace slipcheck {

struct TerminalStyle {
  bool colour = false;
  bool details = false;  // every finding and failing result in full, however long that gets
};

// Colour only if `stream` is a terminal that has it, and NO_COLOR is unset or empty.
TerminalStyle style_of(std::FILE* stream);

// A whole run: the findings, a line for each result, some failures in full, what changed, and the verdict.
// `folder` is where the saved scenes are, for the replay commands.
std::string terminal_summary(const Record& record, const TerminalStyle& style,
                             const std::filesystem::path& folder);

// A sweep's table of settings, its legend and the advice.
std::string terminal_sweep(const Sweep& sweep, const TerminalStyle& style);

// One result in full. `record` need only hold its engine.
std::string terminal_result(const Record& record, const Result& result, const TerminalStyle& style,
                            const std::filesystem::path& folder);

std::string junit_xml(const Record& record);

// Always under 1 MiB, which is what a GitHub job summary may hold.
std::string summary_markdown(const Record& record);

// One page that needs no other file and no network.
std::string index_html(const Record& record);

// The three files beside results.json, each with a way to tell that some release of slipcheck wrote it.
std::vector<OwnFile> report_files();

// Writes results.json, junit.xml, summary.md and index.html. If one cannot be written it throws
// InputError and replaces none.
void write_reports(const Record& record, std::string_view results_json, const std::filesystem::path& folder);

}  // namespace slipcheck
