#include "engines/registry/registry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engines/registry/solver_options.hpp"
#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

AdapterOptions split_options(std::string_view text) {
  AdapterOptions options;
  for (std::size_t start = 0; start <= text.size() && !text.empty();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string_view option = text.substr(start, end - start);
    const std::size_t equals = std::min(option.find('='), option.size());
    const std::string key = lower_case(trim(option.substr(0, equals)));
    const std::string value(trim(option.substr(std::min(equals + 1, option.size()))));
    if (key.empty() || value.empty())
      throw InputError(fmt::format("expected key=value, found '{}'", printable(option)));
    if (std::ranges::count(options, key, &AdapterOptions::value_type::first) > 0) {
      throw InputError(fmt::format("the option '{}' is given twice", printable(key)));
    }
    options.emplace_back(key, value);
    start = end + 1;
  }
  return options;
}

ConfiguredEngine choose_solver(const AdapterOptions& options, bool is_reference) {
  const SolverSpec spec = parse_solver_options(options, is_reference);
  if (is_reference)
    return {.make = [spec] { return make_reference_engine(spec.model); }, .model = spec.model};
  make_float_engine(spec.model, spec.options);  // refuses a SIMD target that this CPU lacks
  return {.make = [spec] { return make_float_engine(spec.model, spec.options); },
          .model = spec.model,
          .options = spec.options};
}

ConfiguredEngine choose_adapter(const std::string& name, const AdapterOptions& options,
                                const Patience& patience) {
  return {.make = adapter_engine(name, options, patience),
          .with_option = [=](const std::string& key, const std::string& value) {
            AdapterOptions changed = options;
            std::erase_if(changed, [&](const auto& option) { return option.first == key; });
            changed.emplace_back(key, value);
            return adapter_engine(name, changed, patience);
          }};
}

ConfiguredEngine choose(const EngineRegistry& registry, const std::string& spec, const Patience& patience) {
  if (const auto own = registry.embedded.find(spec); own != registry.embedded.end()) return {own->second};
  const std::size_t colon = std::min(spec.find(':'), spec.size());
  const std::string name = lower_case(trim(spec.substr(0, colon)));
  const std::string rest = spec.substr(std::min(colon + 1, spec.size()));
  if (name == "exec") return {command_engine(rest, patience)};
  if (const auto family = registry.families.find(name); family != registry.families.end())
    return {family->second(rest)};
  if (name == "float" || name == "reference") return choose_solver(split_options(rest), name == "reference");
  if (std::ranges::count(list_adapters(), name, &Adapter::name) > 0) {
    return choose_adapter(name, split_options(rest), patience);
  }
  if (registry.embedded.contains(spec.substr(0, colon))) throw InputError("this engine takes no options");
  std::vector<std::string> names;
  for (const auto& engine : describe_engines(registry)) names.push_back(engine.first);
  throw InputError(fmt::format("unknown engine '{}'{}", printable(name), suggest(name, names)));
}

// Adds options to each request. Those that a request has already, as in the search for a cure, come first.
class EngineWithOptions final : public Engine {
 public:
  EngineWithOptions(std::unique_ptr<Engine> engine, AdapterOptions options)
      : engine_(std::move(engine)), options_(std::move(options)) {}

  EngineInfo info() const override { return engine_->info(); }
  Outcome run(const Scene& scene, const RunOptions& options) override {
    return engine_->run(scene, completed(options));
  }
  std::vector<Outcome> run_batch(std::span<const Scene> scenes, const RunOptions& options) override {
    return engine_->run_batch(scenes, completed(options));
  }

 private:
  RunOptions completed(RunOptions options) const {
    options.options.insert(options_.begin(), options_.end());
    return options;
  }

  std::unique_ptr<Engine> engine_;
  AdapterOptions options_;
};

}  // namespace

EngineSetting set_options(const EngineRegistry& registry, const std::string& spec,
                          const AdapterOptions& options) {
  const std::size_t colon = std::min(spec.find(':'), spec.size());
  const std::string name = lower_case(trim(spec.substr(0, colon)));
  if (options.empty() || name == "exec" || registry.families.contains(name) ||
      registry.embedded.contains(spec))
    return {spec, options};
  AdapterOptions all = split_options(spec.substr(std::min(colon + 1, spec.size())));
  for (const auto& [key, value] : options) {
    std::erase_if(all, [lowered = lower_case(key)](const auto& option) { return option.first == lowered; });
    all.emplace_back(lower_case(key), value);
  }
  std::string joined = name;
  for (const auto& [key, value] : all)
    joined += fmt::format("{}{}={}", joined == name ? ':' : ',', key, value);
  return {joined};
}

ConfiguredEngine find_engine_with(const EngineRegistry& registry, const EngineSetting& setting,
                                  const Patience& patience) {
  ConfiguredEngine engine = find_engine(registry, setting.spec, patience);
  if (setting.sent.empty()) return engine;
  std::vector<std::string> declared;
  const EngineInfo info = engine.make()->info();
  declared.reserve(info.options.size());
  for (const auto& option : info.options) declared.push_back(option.first);
  for (const auto& option : setting.sent) {
    if (std::ranges::count(declared, option.first) > 0) continue;
    throw InputError(fmt::format(
        "--engine {}: it declares no option '{}'{}", printable(setting.spec), printable(option.first),
        declared.empty() ? ", nor any other; only dt can be set" : suggest(option.first, declared)));
  }
  return {[make = engine.make, sent = setting.sent] {
    return std::make_unique<EngineWithOptions>(make(), sent);
  }};
}

ConfiguredEngine find_engine(const EngineRegistry& registry, const std::string& spec,
                             const Patience& patience) {
  try {
    return choose(registry, spec, patience);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--engine {}: {}", printable(spec), error.what()));
  }
}

std::vector<std::pair<std::string, std::string>> describe_engines(const EngineRegistry& registry) {
  std::vector<std::pair<std::string, std::string>> engines{
      {"float", "The built-in SIMD solver, whose default model obeys every law"},
      {"reference", "The built-in solver at 50 digits, with a certificate for every step"}};
  for (const Adapter& adapter : list_adapters()) {
    engines.emplace_back(adapter.name, adapter.about + (adapter.installed ? "" : " (not installed)"));
  }
  for (const auto& own : registry.embedded) engines.emplace_back(own.first, "Built into this program");
  return engines;
}

std::vector<std::string> unknown_declarations(const std::string& spec, const EngineInfo& engine) {
  const EngineInfo all = make_float_engine()->info();
  std::vector<std::string> lines;
  const auto check = [&](const char* kind, const std::vector<std::string>& declared,
                         const std::vector<std::string>& known) {
    for (const std::string& name : declared) {
      if (std::ranges::count(known, name) > 0) continue;
      lines.push_back(fmt::format("{} declares the unknown {} '{}'{}", printable(spec), kind, printable(name),
                                  suggest(name, known)));
    }
  };
  check("pair", engine.pairs, all.pairs);
  check("feature", engine.features, all.features);
  return lines;
}

}  // namespace slipcheck
