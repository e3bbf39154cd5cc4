#pragma once

// Asks for cache lines ahead of their use. In a large scene, waiting for them costs more than the arithmetic.

#include <cstddef>

namespace slipcheck::solver {

constexpr std::size_t cache_line = 64;  // bytes

template <std::size_t bytes>
[[gnu::always_inline]] inline void prefetch_bytes(const void* start) {
#pragma GCC unroll 32
  for (std::size_t at = 0; at < bytes; at += cache_line)
    __builtin_prefetch(static_cast<const char*>(start) + at);
}

template <class T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  prefetch_bytes<sizeof(T)>(&object);
}

}  // namespace slipcheck::solver
