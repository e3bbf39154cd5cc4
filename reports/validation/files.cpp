#include "io/files.hpp"

#include "reports/validation/validation.hpp"

namespace slipcheck::validation {
namespace {

constexpr const char* page_file = "index.html";
constexpr const char* json_file = "validation.json";

}  // namespace

std::vector<OwnFile> validation_files() {
  return {{page_file,
           [](std::string_view text) {
             return text.find("href=\"data:,\">\n<title>slipcheck validate: ") != std::string_view::npos;
           }},
          {json_file, [](std::string_view text) { return text.starts_with(R"({"slipcheck":"validate",)"); }}};
}

void write_validation(const Validation& validation, const std::string& command_line,
                      const std::filesystem::path& folder) {
  const std::string json = validation_json(validation), page = validation_html(validation, command_line);
  write_files_atomically({{folder / json_file, json}, {folder / page_file, page}});
}

}  // namespace slipcheck::validation
