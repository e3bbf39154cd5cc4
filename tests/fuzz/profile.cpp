#include "io/profile_file.hpp"
#include "tests/fuzz/target.hpp"

namespace slipcheck {

void exercise(std::string_view bytes) {
  const auto parse = [](std::string_view text) { return parse_profile(text, "profile.toml"); };
  read_and_rewrite(bytes, parse, format_profile);
}

}  // namespace slipcheck
