#pragma once

// An engine behind an adapter that changes each scene before the engine runs it.

#include <functional>
#include <memory>
#include <utility>

#include "slipcheck/engine.hpp"

namespace slipcheck::toy {

using Slip = std::function<void(Scene&)>;

class Miswired final : public Engine {
 public:
  Miswired(EngineInfo declared, std::unique_ptr<Engine> engine, Slip slip)
      : declared_(std::move(declared)), engine_(std::move(engine)), slip_(std::move(slip)) {}

  EngineInfo info() const override { return declared_; }

  Outcome run(const Scene& scene, const RunOptions& options) override {
    Scene changed = scene;
    slip_(changed);
    return engine_->run(changed, options);
  }

 private:
  EngineInfo declared_;
  std::unique_ptr<Engine> engine_;
  Slip slip_;
};

}  // namespace slipcheck::toy
