#include "properties/result/json.hpp"
#include "tests/fuzz/target.hpp"

void slipcheck::exercise(std::string_view bytes) {
  const auto parse = [](std::string_view text) { return parse_results(text, "results.json"); };
  read_and_rewrite(bytes, parse, format_results);
}
