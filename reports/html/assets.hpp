#pragma once

#include <span>
#include <string_view>

namespace slipcheck::reports {

struct Asset {
  std::string_view name;
  std::string_view contents;
};

// What the build embeds: each template of reports/page/ under its file name, and "style", "script"
// and "chart_library".
std::span<const Asset> page_assets();

}  // namespace slipcheck::reports
