#include "solver/direct/linear.hpp"

#include <algorithm>
#include <cmath>

namespace slipcheck::solver {

void LinearSystem::set_identity(std::size_t size) {
  size_ = size;
  matrix_.assign(size * size, 0);
  pivots_.resize(size);
  for (std::size_t i = 0; i < size; ++i) row(i)[i] = 1;
}

bool LinearSystem::factor() {
  for (std::size_t k = 0; k < size_; ++k) {
    Pivot pivot{k, size_, size_};
    while (pivot.column_end > k + 1 && row(pivot.column_end - 1)[k] == 0) --pivot.column_end;
    double greatest = 0;
    for (std::size_t i = k; i < pivot.column_end; ++i) {
      pivot.from = std::abs(row(i)[k]) > greatest ? i : pivot.from;
      greatest = std::max(greatest, std::abs(row(i)[k]));
    }
    if (!(greatest > 0)) return false;
    double* top = row(k);
    if (pivot.from != k) std::swap_ranges(top + k, top + size_, row(pivot.from) + k);
    while (top[pivot.row_end - 1] == 0) --pivot.row_end;
    top[k] = 1 / top[k];
    for (std::size_t i = k + 1; i < pivot.column_end; ++i) {
      double* lower = row(i);
      const double factor = lower[k] *= top[k];
      if (factor == 0) continue;
      for (std::size_t j = k + 1; j < pivot.row_end; ++j) lower[j] -= factor * top[j];
    }
    pivots_[k] = pivot;
  }
  return true;
}

void LinearSystem::solve(std::span<double> x) {
  for (std::size_t k = 0; k < size_; ++k) {
    std::swap(x[k], x[pivots_[k].from]);
    const double known = x[k];
    for (std::size_t i = k + 1; i < pivots_[k].column_end; ++i) x[i] -= row(i)[k] * known;
  }
  for (std::size_t k = size_; k-- > 0;) {
    double sum = x[k];
    for (std::size_t j = pivots_[k].row_end; --j > k;) sum -= row(k)[j] * x[j];
    x[k] = sum * row(k)[k];
  }
}

}  // namespace slipcheck::solver
