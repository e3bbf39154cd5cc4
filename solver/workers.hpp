#pragma once

// Splits loops between threads. Callers make sure that the result does not depend on the split.

#include <cstddef>
#include <memory>

namespace slipcheck::solver {

class Workers {
 public:
  explicit Workers(int threads);
  ~Workers();

  // Calls `body(first, end)` on ranges that cover [first, end). Fewer than `least` items are not worth
  // the cost of waking a thread.
  template <class Body>
  void for_ranges(std::size_t first, std::size_t end, std::size_t least, const Body& body) {
    if (!arena_ || end - first < least) {
      body(first, end);
      return;
    }
    split(first, end, &body, [](const void* context, std::size_t from, std::size_t to) {
      (*static_cast<const Body*>(context))(from, to);
    });
  }

 private:
  struct Arena;
  using Call = void (*)(const void* context, std::size_t first, std::size_t end);

  void split(std::size_t first, std::size_t end, const void* context, Call call);

  std::unique_ptr<Arena> arena_;
};

}  // namespace slipcheck::solver
