#pragma once

#include <cstddef>

namespace slipcheck::solver {

// Asks for an object's cache lines ahead of their use. In a large scene, waiting for them costs more than
// the arithmetic.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  constexpr std::size_t line = 64;
#pragma GCC unroll 16
  for (std::size_t at = 0; at < sizeof(T); at += line)
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + at);
}

}  // namespace slipcheck::solver
