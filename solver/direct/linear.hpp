#pragma once

#include <span>
#include <vector>

namespace slipcheck::solver {

// A square system, solved by elimination with row exchanges. Skipping zeros makes a stack's banded matrix
// cheap, and a fixed order of operations gives the same bits on every CPU.
class LinearSystem {
 public:
  void set_identity(std::size_t size);
  double* row(std::size_t i) { return matrix_.data() + i * size_; }

  // Returns false if the matrix is singular.
  bool factor();
  // Replaces a right-hand side by its solution.
  void solve(std::span<double> x);

 private:
  struct Pivot {
    std::size_t from = 0;        // the row that was exchanged with this one
    std::size_t row_end = 0;     // right of here the row is zero
    std::size_t column_end = 0;  // below here the column is zero
  };

  std::size_t size_ = 0;
  std::vector<double> matrix_;
  std::vector<Pivot> pivots_;
};

}  // namespace slipcheck::solver
