#include "reference/solve/linear.hpp"

#include <Eigen/LU>
#include <Eigen/SparseLU>
#include <future>
#include <limits>
#include <memory>
#include <thread>

#include "scene/interrupt.hpp"

template <>
struct Eigen::NumTraits<slipcheck::reference::Real> : GenericNumTraits<slipcheck::reference::Real> {
  enum { IsInteger = 0, IsSigned = 1, RequireInitialization = 1, ReadCost = 5, AddCost = 50, MulCost = 50 };
};

namespace slipcheck::reference {
namespace {

template <class T>
using DenseVector = Eigen::Matrix<T, Eigen::Dynamic, 1>;

template <class T, class Add>
void assemble(const std::vector<Entry<T>>& a, const std::vector<Entry<T>>& b, const SparseRows<T>& w,
              Add add) {
  for (const Entry<T>& entry : a) add(entry.row, entry.column, entry.value);
  for (const Entry<T>& entry : b) {
    for (const Term<T>& term : w[entry.column]) add(entry.row, term.index, entry.value * term.weight);
  }
}

template <class T, class Decomposition>
auto solver_from(std::shared_ptr<Decomposition> decomposition) {
  return [lu = std::move(decomposition)](const std::vector<T>& right) {
    const DenseVector<T> known = Eigen::Map<const DenseVector<T>>(right.data(), lu->rows());
    const DenseVector<T> solution = lu->solve(known);
    return std::vector<T>(solution.data(), solution.data() + solution.size());
  };
}

using SparseDecomposition = Eigen::SparseLU<Eigen::SparseMatrix<double>>;

// Eigen cannot be stopped, and takes seconds over a large matrix. So that gets a thread, which owns all that
// it uses and is left to finish unheard if the wait is interrupted.
std::shared_ptr<SparseDecomposition> decompose(const Eigen::SparseMatrix<double>& matrix) {
  constexpr Eigen::Index most_rows_in_place = 500;
  if (matrix.rows() <= most_rows_in_place) return std::make_shared<SparseDecomposition>(matrix);
  std::packaged_task<std::shared_ptr<SparseDecomposition>()> task(
      [matrix] { return std::make_shared<SparseDecomposition>(matrix); });
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) checkpoint();
  return result.get();
}

Inverse<double> factor_sparse(const std::vector<Entry<double>>& a, const std::vector<Entry<double>>& b,
                              const SparseRows<double>& w) {
  std::vector<Eigen::Triplet<double>> triplets;
  assemble(a, b, w, [&](int row, int column, double value) { triplets.emplace_back(row, column, value); });
  const auto size = static_cast<Eigen::Index>(w.size());
  Eigen::SparseMatrix<double> matrix(size, size);
  matrix.setFromTriplets(triplets.begin(), triplets.end());
  const auto lu = decompose(matrix);
  if (lu->info() == Eigen::Success) return {solver_from<double>(lu), lu->signDeterminant() < 0 ? -1 : 1};
  return {[](const std::vector<double>& right) {
    return std::vector<double>(right.size(), std::numeric_limits<double>::quiet_NaN());
  }};
}

}  // namespace

template <class T>
Inverse<T> factor(const std::vector<Entry<T>>& a, const std::vector<Entry<T>>& b, const SparseRows<T>& w) {
  checkpoint();
  if constexpr (std::is_same_v<T, double>) {
    constexpr std::size_t largest_dense = 128;
    if (w.size() > largest_dense) return factor_sparse(a, b, w);
  }
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  const auto size = static_cast<Eigen::Index>(w.size());
  Matrix matrix = Matrix::Zero(size, size);
  assemble(a, b, w, [&](int row, int column, const T& value) { matrix(row, column) += value; });
  const auto lu = std::make_shared<Eigen::PartialPivLU<Matrix>>(matrix);
  auto sign = static_cast<int>(lu->permutationP().determinant());
  for (Eigen::Index i = 0; i < size; ++i) sign = lu->matrixLU()(i, i) < 0 ? -sign : sign;
  return {solver_from<T>(lu), sign};
}

template Inverse<double> factor(const std::vector<Entry<double>>&, const std::vector<Entry<double>>&,
                                const SparseRows<double>&);
template Inverse<Real> factor(const std::vector<Entry<Real>>&, const std::vector<Entry<Real>>&,
                              const SparseRows<Real>&);

}  // namespace slipcheck::reference
