#pragma once

// Turns a SPEC into an engine. A SPEC is NAME[:key=value,...], exec:COMMAND or FAMILY:MEMBER.

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engines/registry/configured_engine.hpp"
#include "engines/transport/external.hpp"

namespace slipcheck {

// The built-in solvers and the adapters are always in it. The rest is added by whoever makes it.
struct EngineRegistry {
  // Those of a program that embeds slipcheck. They take no options, and win over a built-in name.
  std::map<std::string, EngineFactory> embedded;
  // Such as "mutant". Each finds a member by its name, or throws InputError.
  std::map<std::string, std::function<EngineFactory(const std::string& member)>> families;
};

// Throws InputError for a SPEC that makes no sense, and EngineStartError for a program that does not greet.
ConfiguredEngine find_engine(const EngineRegistry& registry, const std::string& spec,
                             const Patience& patience);

// An engine with some of its options set.
struct EngineSetting {
  std::string spec;       // with the options, if it is a SPEC that takes them
  AdapterOptions sent{};  // otherwise they go with each request
};
EngineSetting set_options(const EngineRegistry& registry, const std::string& spec,
                          const AdapterOptions& options);

// As find_engine, and also throws InputError if the engine does not declare an option that is to be sent.
ConfiguredEngine find_engine_with(const EngineRegistry& registry, const EngineSetting& setting,
                                  const Patience& patience);

// Each NAME that a SPEC may start with, and a line about it.
std::vector<std::pair<std::string, std::string>> describe_engines(const EngineRegistry& registry);

// A line for each pair or feature that `engine` declares and slipcheck does not know. A later protocol may
// have more of them, so it is no error. But a typo would quietly make laws unsupported.
std::vector<std::string> unknown_declarations(const std::string& spec, const EngineInfo& engine);

}  // namespace slipcheck
