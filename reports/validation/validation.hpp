#pragma once

// A comparison with measured motion as text, as JSON and as a page.

#include <filesystem>
#include <string>
#include <vector>

#include "accuracy/validate/validation.hpp"
#include "properties/result/out_folder.hpp"

namespace slipcheck::validation {

std::string validation_text(const Validation& validation);
std::string validation_json(const Validation& validation);
std::string validation_html(const Validation& validation, const std::string& command_line);

// index.html and validation.json, each with a way to tell that this command wrote it.
std::vector<OwnFile> validation_files();

// Writes both, or throws InputError and replaces neither.
void write_validation(const Validation& validation, const std::string& command_line,
                      const std::filesystem::path& folder);

}  // namespace slipcheck::validation
