#include <Eigen/QR>

#include "reference/solve/linear.hpp"
#include "scene/interrupt.hpp"

namespace slipcheck::reference {

std::vector<double> least_squares(const std::vector<std::vector<double>>& columns,
                                  const std::vector<double>& target) {
  checkpoint();
  const auto rows = static_cast<Eigen::Index>(target.size());
  Eigen::MatrixXd matrix(rows, columns.size());
  for (Eigen::Index j = 0; j < matrix.cols(); ++j)
    matrix.col(j) = Eigen::VectorXd::Map(columns[j].data(), rows);
  const Eigen::VectorXd known = Eigen::VectorXd::Map(target.data(), rows);
  const Eigen::VectorXd solution = matrix.colPivHouseholderQr().solve(known);
  return {solution.data(), solution.data() + solution.size()};
}

}  // namespace slipcheck::reference
