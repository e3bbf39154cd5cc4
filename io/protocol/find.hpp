#pragma once

// Tells a message from the log lines around it. Shared by the readers of greetings and replies.

#include <optional>
#include <string_view>

#include "io/protocol/json.hpp"
#include "io/protocol/protocol.hpp"
#include "io/text/text.hpp"

namespace slipcheck {

// What the members of one object have shown so far.
struct Signs {
  bool claimed = false;  // a key that only a message should have
  bool foreign = false;  // a key that the protocol does not know
};

// Tries each object of `line`, nested ones aside, with `read(json, message, signs)`, and returns the
// first that is surely a message, else the last that may be one. `read` sets `doubtful` by its own rules.
template <class Found, class Read>
std::optional<Found> find_message(std::string_view line, Read read) {
  constexpr int most_false_starts = 64;  // each may read the whole line
  constexpr std::size_t longest_fault = 400;
  std::optional<Found> best;
  std::size_t at = line.find('{');
  for (int false_starts = 0; at != std::string_view::npos && false_starts < most_false_starts;) {
    JsonReader json(line.substr(at));
    Found found;
    Signs signs;
    std::size_t length = 1;
    try {
      read(json, found, signs);
      length = json.position();
    } catch (const ProtocolError& error) {
      found.fault = printable(error.what(), longest_fault);
      ++false_starts;
    }
    found.starts_line = line.find_first_not_of(" \t") == at;
    if (!found.fault.empty() && (!found.starts_line || signs.foreign)) found.doubtful = true;
    if (signs.claimed)
      found.digest =
          std::hash<std::string_view>()(line.substr(at, found.fault.empty() ? length : line.size()));
    if (signs.claimed && !found.doubtful) return found;
    if (signs.claimed) best = std::move(found);
    at = line.find('{', at + length);
  }
  return best;
}

}  // namespace slipcheck
