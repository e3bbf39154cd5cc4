#pragma once

#include <string_view>
#include <vector>

namespace slipcheck {

struct EmbeddedFile {
  const char* name;
  std::string_view text;
};

// The files of cases/ and profiles/. The build generates these functions with embed_files.cmake.
std::vector<EmbeddedFile> embedded_cases();
std::vector<EmbeddedFile> embedded_profiles();

}  // namespace slipcheck
