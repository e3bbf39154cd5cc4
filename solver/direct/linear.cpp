#include "solver/direct/linear.hpp"

#include <algorithm>
#include <cmath>

namespace slipcheck::solver {

bool solve_linear(std::span<double> matrix, std::span<double> rhs) {
  const std::size_t n = rhs.size();
  const auto row = [&](std::size_t i) { return matrix.data() + i * n; };
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t pivot = k;
    for (std::size_t i = k + 1; i < n; ++i) {
      if (std::abs(row(i)[k]) > std::abs(row(pivot)[k])) pivot = i;
    }
    if (!(std::abs(row(pivot)[k]) > 0)) return false;
    if (pivot != k) {
      std::swap_ranges(row(k) + k, row(k) + n, row(pivot) + k);
      std::swap(rhs[k], rhs[pivot]);
    }
    const double* top = row(k);
    std::size_t end = n;
    while (top[end - 1] == 0) --end;
    const double per_pivot = 1 / top[k];
    for (std::size_t i = k + 1; i < n; ++i) {
      double* lower = row(i);
      if (lower[k] == 0) continue;
      const double factor = lower[k] * per_pivot;
      for (std::size_t j = k + 1; j < end; ++j) lower[j] -= factor * top[j];
      rhs[i] -= factor * rhs[k];
    }
  }
  for (std::size_t k = n; k-- > 0;) {
    double sum = rhs[k];
    for (std::size_t j = k + 1; j < n; ++j) sum -= row(k)[j] * rhs[j];
    rhs[k] = sum / row(k)[k];
  }
  return true;
}

}  // namespace slipcheck::solver
