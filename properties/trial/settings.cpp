#include "properties/trial/settings.hpp"

#include "properties/result/tally.hpp"

namespace slipcheck {
namespace {

class RedeclaredEngine final : public Engine {
 public:
  RedeclaredEngine(std::unique_ptr<Engine> engine, EngineInfo info)
      : engine_(std::move(engine)), info_(std::move(info)) {}

  EngineInfo info() const override { return info_; }
  Outcome run(const Scene& scene, const RunOptions& options) override { return engine_->run(scene, options); }
  std::vector<Outcome> run_batch(std::span<const Scene> scenes, const RunOptions& options) override {
    return engine_->run_batch(scenes, options);
  }

 private:
  std::unique_ptr<Engine> engine_;
  EngineInfo info_;
};

}  // namespace

EngineUnderTest declaring(const EngineUnderTest& target, const EngineInfo& info) {
  return {target.spec,
          [make = target.make, info] { return std::make_unique<RedeclaredEngine>(make(), info); }, info};
}

Progress progress_of(std::span<const Result> results, const std::string& activity, double done) {
  Progress progress{.activity = activity, .done = done, .trials = trials_in(results)};
  for (const Result& result : results) progress.failures += std::ssize(result.tally.failures);
  return progress;
}

}  // namespace slipcheck
