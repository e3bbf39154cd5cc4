#pragma once

#include <string_view>
#include <vector>

namespace slipcheck {

struct CaseText {
  const char* name;  // of the file
  std::string_view text;
};

// The files of cases/. The build generates this function with embed_cases.cmake.
std::vector<CaseText> case_texts();

}  // namespace slipcheck
