#pragma once

#include <string>

#include "reports/html/view.hpp"

namespace slipcheck::reports {

// A page that needs no other file, from the template `name` of reports/page/. Templates escape all text;
// only the embedded `style`, `chart_library` and `script`, and the JSON of figures.hpp, go in as they are.
std::string render_page(const std::string& name, Data view);

}  // namespace slipcheck::reports
