#pragma once

// Splits loops between threads. Callers make sure that the result does not depend on the split.

#include <algorithm>
#include <cstddef>
#include <memory>

namespace slipcheck::solver {

class Workers {
 public:
  explicit Workers(int threads);
  ~Workers();

  std::size_t count() const { return count_; }

  // Calls `task(i)` for each i below `tasks`. A task must not use the workers itself.
  template <class Task>
  void for_each(std::size_t tasks, const Task& task) {
    if (count_ == 1 || tasks < 2) {
      for (std::size_t i = 0; i < tasks; ++i) task(i);
      return;
    }
    share(tasks, &task, [](const void* context, std::size_t i) { (*static_cast<const Task*>(context))(i); });
  }

  // Calls `task(from, to)` on ranges that cover [first, end). Fewer than `least` items are not worth
  // handing to another thread.
  template <class Task>
  void for_ranges(std::size_t first, std::size_t end, std::size_t least, const Task& task) {
    constexpr std::size_t most_parts_each = 8;
    const std::size_t size = end - first;
    if (count_ == 1 || size < 2 * least) {
      task(first, end);
      return;
    }
    const std::size_t parts = std::min(size / least, most_parts_each * count_);
    for_each(parts, [&](std::size_t i) { task(first + size * i / parts, first + size * (i + 1) / parts); });
  }

 private:
  class Team;
  using Call = void (*)(const void* context, std::size_t task);

  void share(std::size_t tasks, const void* context, Call call);

  std::size_t count_;
  std::unique_ptr<Team> team_;
};

}  // namespace slipcheck::solver
