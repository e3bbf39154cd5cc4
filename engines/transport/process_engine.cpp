#include "engines/transport/process_engine.hpp"

#include <fmt/format.h>

#include <mutex>
#include <system_error>

#include "engines/transport/conversation.hpp"
#include "engines/transport/restarts.hpp"

namespace slipcheck {
namespace {

using Kind = ConversationFailure::Kind;
using Status = Outcome::Status;

// An engine such as Newton compiles its kernels in a process's first scene, so that gets this many timeouts.
constexpr double timeouts_to_compile = 6;

// The processes of one command. A scene borrows an idle one or starts another, so there are never more
// than there are scenes being run at once.
class Pool {
 public:
  Pool(std::vector<std::string> command, const Patience& patience)
      : command_(std::move(command)), patience_(patience) {
    idle_.push_back(std::make_unique<Conversation>(command_, patience_));
    info_ = idle_.back()->info();
    const std::string& fault = idle_.back()->options_fault();
    if (!fault.empty() && patience_.warn != nullptr)
      patience_.warn(fmt::format("{} declares options that cannot be tried as cures: {}", info_.name, fault));
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    for (const auto& conversation : idle_) conversation->hang_up();
  }

  const EngineInfo& info() const { return info_; }

  Outcome run(const Scene& scene, const RunOptions& options) {
    if (patience_.stop != nullptr && *patience_.stop) return interrupted();
    std::unique_ptr<Conversation> conversation;
    if (std::optional<Outcome> refusal = borrow(conversation)) return std::move(*refusal);
    try {
      if (!conversation) conversation = start();
      Outcome outcome = run_on(*conversation, scene, options);
      give_back(std::move(conversation));
      return outcome;
    } catch (const ConversationFailure& failure) {
      return failure.kind == Kind::stopped ? interrupted() : charge(failure);
    } catch (const std::system_error& error) {
      return charge({Kind::quick, error.what(), "", std::nullopt});
    }
  }

 private:
  static Outcome interrupted() { return {.status = Status::undecided, .reason = "interrupted"}; }

  // Once a first scene has used up the longer wait, the engine is known to hang, and gets it no more.
  Outcome run_on(Conversation& conversation, const Scene& scene, const RunOptions& options) {
    if (conversation.has_replied() || has_hung_at_first_)
      return conversation.run(scene, options, patience_.timeout);
    try {
      return conversation.run(scene, options, timeouts_to_compile * patience_.timeout);
    } catch (const ConversationFailure& failure) {
      if (failure.kind == Kind::slow) has_hung_at_first_ = true;
      throw;
    }
  }

  // Leaves `conversation` empty if none is idle. Returns the scene's outcome if the engine has been given up.
  std::optional<Outcome> borrow(std::unique_ptr<Conversation>& conversation) {
    const std::scoped_lock lock(mutex_);
    if (credit_.used_up()) {
      return Outcome{.status = Status::error,
                     .reason = fmt::format("not run: gave up on the engine after {} failures; the last: {}",
                                           failures_, last_failure_.reason),
                     .log = last_failure_.log,
                     .not_run = true};
    }
    if (!idle_.empty()) {
      conversation = std::move(idle_.back());
      idle_.pop_back();
    }
    return std::nullopt;
  }

  std::unique_ptr<Conversation> start() const {
    auto conversation = std::make_unique<Conversation>(command_, patience_);
    const EngineInfo& now = conversation->info();
    if (now.precision != info_.precision || now.pairs != info_.pairs || now.features != info_.features ||
        now.friction_combine != info_.friction_combine ||
        now.restitution_combine != info_.restitution_combine || now.options != info_.options) {
      throw ConversationFailure(Kind::quick, "the engine declared other abilities when it was started again",
                                "", {});
    }
    return conversation;
  }

  void give_back(std::unique_ptr<Conversation> conversation) {
    const std::scoped_lock lock(mutex_);
    credit_.answered();
    idle_.push_back(std::move(conversation));
  }

  Outcome charge(const ConversationFailure& failure) {
    const std::scoped_lock lock(mutex_);
    ++failures_;
    if (failure.kind == Kind::slow) {
      credit_.hung();
    } else {
      credit_.crashed();
    }
    last_failure_ = {.status = Status::error, .reason = failure.what(), .log = failure.log};
    return last_failure_;
  }

  const std::vector<std::string> command_;
  const Patience patience_;
  EngineInfo info_;
  std::atomic<bool> has_hung_at_first_ = false;

  std::mutex mutex_;  // guards the rest
  std::vector<std::unique_ptr<Conversation>> idle_;
  RestartCredit credit_;
  int failures_ = 0;
  Outcome last_failure_;
};

class ProcessEngine final : public Engine {
 public:
  explicit ProcessEngine(std::shared_ptr<Pool> pool) : pool_(std::move(pool)) {}

  EngineInfo info() const override { return pool_->info(); }

  Outcome run(const Scene& scene, const RunOptions& options) override {
    if (auto reason = why_not_sent(pool_->info(), scene, options)) {
      return {.status = Status::unsupported, .reason = std::move(*reason)};
    }
    return pool_->run(scene, options);
  }

 private:
  std::shared_ptr<Pool> pool_;
};

}  // namespace

EngineFactory process_engine(const std::vector<std::string>& command, const Patience& patience) {
  return [pool = std::make_shared<Pool>(command, patience)] { return std::make_unique<ProcessEngine>(pool); };
}

}  // namespace slipcheck
