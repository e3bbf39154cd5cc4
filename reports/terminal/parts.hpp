#pragma once

// The parts of the terminal's summary that each engine has.

#include <filesystem>
#include <string>

#include "reports/reports.hpp"

namespace slipcheck::reports {

// Its findings, on one screen unless the style asks for details. Empty if it has none.
std::string finding_list(const Record& record, const std::string& engine, const TerminalStyle& style,
                         const std::filesystem::path& folder);

// A row for each law. Cases with the same verdict may share one.
std::string engine_table(const Record& record, const std::string& engine, const TerminalStyle& style);

}  // namespace slipcheck::reports
