#include "scene/case.hpp"

#include "io/case_file.hpp"
#include "tests/fuzz/target.hpp"

void slipcheck::exercise(std::string_view bytes) {
  const auto parse = [](std::string_view text) { return parse_case(text, "case.toml"); };
  const auto format = [&](const Case& read) {
    std::string text = format_case(read);
    promise(parse(text).scene == read.scene, "a saved scene replays exactly");
    return text;
  };
  read_and_rewrite(bytes, parse, format);
}
