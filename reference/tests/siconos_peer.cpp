#include "reference/tests/siconos_peer.hpp"

#include <FrictionContactProblem.h>
#include <Friction_cst.h>
#include <NonSmoothDrivers.h>
#include <NumericsMatrix.h>
#include <SolverOptions.h>
#include <SparseBlockMatrix.h>

#include <array>
#include <cstdlib>
#include <map>

namespace slipcheck::reference {

struct SiconosPeer::Data {
  std::vector<double> q, mu;
  std::map<std::pair<int, int>, std::array<double, 9>> blocks;  // each by columns
  std::vector<double*> block_values;
  std::vector<std::size_t> row_starts, block_columns;
  std::vector<unsigned> block_ends;
  SparseBlockStructuredMatrix sparse{};
  NumericsMatrix matrix{};

  // Siconos allocates this index on first use.
  ~Data() { std::free(sparse.diagonal_blocks); }
};

SiconosPeer::SiconosPeer(const LocalProblem& problem) : data_(std::make_unique<Data>()) {
  Data& data = *data_;
  data.q = problem.q;
  data.mu = problem.mu;
  const int size = static_cast<int>(problem.q.size());
  for (int row = 0; row < size; ++row) {
    for (const Term<double>& term : problem.w[row]) {
      data.blocks[{row / 3, term.index / 3}].at(3 * (term.index % 3) + row % 3) = term.weight;
    }
  }
  for (auto& [place, values] : data.blocks) {
    data.row_starts.resize(place.first + 1, data.block_values.size());
    data.block_values.push_back(values.data());
    data.block_columns.push_back(place.second);
  }
  data.row_starts.push_back(data.block_values.size());
  for (int end = 3; end <= size; end += 3) data.block_ends.push_back(end);

  SparseBlockStructuredMatrix& sparse = data.sparse;
  sparse.nbblocks = static_cast<unsigned>(data.block_values.size());
  sparse.block = data.block_values.data();
  sparse.blocknumber0 = sparse.blocknumber1 = size / 3;
  sparse.blocksize0 = sparse.blocksize1 = data.block_ends.data();
  sparse.filled1 = data.row_starts.size();
  sparse.filled2 = data.block_columns.size();
  sparse.index1_data = data.row_starts.data();
  sparse.index2_data = data.block_columns.data();
  NM_fill(&data.matrix, NM_SPARSE_BLOCK, size, size, &sparse);
}

SiconosPeer::~SiconosPeer() = default;

std::vector<double> SiconosPeer::solve(double tolerance, int most_sweeps) {
  FrictionContactProblem problem{3, static_cast<int>(data_->mu.size()), &data_->matrix, data_->q.data(),
                                 data_->mu.data()};
  SolverOptions* options = solver_options_create(SICONOS_FRICTION_3D_NSGS);
  options->dparam[SICONOS_DPARAM_TOL] = tolerance;
  options->iparam[SICONOS_IPARAM_MAX_ITER] = most_sweeps;
  std::vector<double> r(data_->q.size()), u(r.size());
  fc3d_driver(&problem, r.data(), u.data(), options);
  // This frees what the options and their local solver hold, but not the two themselves.
  SolverOptions* local_solver = options->internalSolvers[0];
  solver_options_delete(options);
  std::free(local_solver);
  std::free(options);
  return r;
}

}  // namespace slipcheck::reference
