#include <fmt/format.h>

#include <algorithm>

#include "io/protocol/find.hpp"
#include "io/text/text.hpp"

namespace slipcheck {
namespace {

constexpr std::size_t longest_word = 200;
constexpr std::size_t most_words = 1000;

void write_words(JsonWriter& json, const std::vector<std::string>& words) {
  json.open('[');
  for (const std::string& word : words) json.string(word);
  json.close(']');
}

std::string read_word(JsonReader& json) {
  std::string word = json.string();
  if (word.size() > longest_word) throw ProtocolError(fmt::format("expected at most {} bytes", longest_word));
  return printable(word, longest_word);
}

std::vector<std::string> read_words(JsonReader& json) {
  std::vector<std::string> words;
  json.array([&] {
    if (words.size() == most_words) throw ProtocolError(fmt::format("expected at most {} names", most_words));
    words.push_back(read_word(json));
  });
  return words;
}

// "sphere-plane" can only mean "plane-sphere". Left as it is, it would match no scene.
std::string in_alphabetical_order(const std::string& pair) {
  const std::size_t dash = pair.find('-');
  if (dash == std::string::npos) throw ProtocolError(fmt::format("'{}' is not like 'plane-sphere'", pair));
  const std::string first = pair.substr(0, dash);
  const std::string second = pair.substr(dash + 1);
  return second < first ? second + "-" + first : pair;
}

Precision read_precision(JsonReader& json) {
  const std::string word = read_word(json);
  if (word == "float32") return Precision::float32;
  if (word == "float64") return Precision::float64;
  throw ProtocolError(fmt::format("expected float32 or float64, not '{}'", word));
}

void read_member(JsonReader& json, const std::string& key, EngineInfo& info, Signs& signs) {
  if (key == "protocol") {
    signs.claimed = true;
    const int version = json.integer();
    if (version != protocol_version) {
      throw ProtocolError(fmt::format("this slipcheck speaks version {}, not {}", protocol_version, version));
    }
  } else if (key == "name") {
    info.name = read_word(json);
  } else if (key == "version") {
    info.version = json.peek() == '"' ? read_word(json) : printable(json.skip());
  } else if (key == "precision") {
    signs.claimed = true;
    info.precision = read_precision(json);
  } else if (key == "pairs") {
    info.pairs = read_words(json);
    for (std::string& pair : info.pairs) pair = in_alphabetical_order(pair);
  } else if (key == "features") {
    info.features = read_words(json);
  } else {
    signs.foreign = true;
    json.skip();
  }
}

void read_greeting(JsonReader& json, Greeting& greeting, Signs& signs) {
  std::vector<std::string> missing{"protocol", "name", "precision", "pairs"};
  json.object([&](const std::string& key) {
    std::erase(missing, key);
    try {
      read_member(json, key, greeting.info, signs);
    } catch (const ProtocolError& error) {
      throw ProtocolError(fmt::format("{}: {}", key.substr(0, longest_word), error.what()));
    }
  });
  if (!missing.empty()) greeting.fault = fmt::format("'{}' is missing", missing.front());
}

}  // namespace

std::string format_greeting(const EngineInfo& info) {
  JsonWriter json;
  json.open('{').key("protocol").integer(protocol_version).key("name").string(info.name);
  json.key("version").string(info.version);
  json.key("precision").string(info.precision == Precision::float32 ? "float32" : "float64");
  write_words(json.key("pairs"), info.pairs);
  write_words(json.key("features"), info.features);
  return json.close('}').line();
}

std::optional<Greeting> find_greeting(std::string_view line) {
  std::optional<Greeting> greeting = find_message<Greeting>(line, read_greeting);
  // A start-up log may well name a protocol or a precision and nothing else.
  if (greeting && !greeting->fault.empty()) greeting->doubtful = true;
  return greeting;
}

}  // namespace slipcheck
