#pragma once

// What the libFuzzer targets share. Each defines `exercise`, in which any exception but InputError, and
// any broken promise, is a finding.

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "slipcheck/error.hpp"

namespace slipcheck {

void exercise(std::string_view bytes);

inline void promise(bool kept, const char* what) {
  if (kept) return;
  std::fprintf(stderr, "broken promise: %s\n", what);
  std::abort();
}

// A reader may refuse the fuzzer's bytes, but never what its own writer made of bytes that it accepted.
template <class Parse, class Format>
void read_and_rewrite(std::string_view bytes, Parse parse, Format format) {
  decltype(parse(bytes)) first;
  try {
    first = parse(bytes);
  } catch (const InputError&) {
    return;
  }
  const auto text = format(first);
  promise(format(parse(text)) == text, "what was written reads back the same");
}

}  // namespace slipcheck
