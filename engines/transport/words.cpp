#include "engines/transport/words.hpp"

#include <fmt/format.h>

#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {

std::vector<std::string> split_words(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char letter = command[at];
    if (quote == 0 && trim(command.substr(at, 1)).empty()) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const bool has_next = at + 1 < command.size();
    const bool escapable =
        has_next && (quote == 0 || (quote == '"' && std::string_view("\"\\$`").find(command[at + 1]) !=
                                                        std::string_view::npos));
    if (letter == '\\' && escapable) {
      words.back() += command[++at];
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0)
    throw InputError(fmt::format("the command has an unclosed {}: {}", quote, printable(command)));
  return words;
}

}  // namespace slipcheck
