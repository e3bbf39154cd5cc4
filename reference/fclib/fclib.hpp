#pragma once

// Frictional contact problems in FCLib's form: u = W r + q, with r in each contact's friction cone.

#include <filesystem>
#include <string>
#include <vector>

#include "reference/solve/problem.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck::reference {

struct LocalProblem {
  int dimension = 3;  // rows a contact, the normal first: 2 or 3
  SparseRows<double> w;
  std::vector<double> q;
  std::vector<double> mu;  // by contact
};

// Reads the local form, or the global form and eliminates its velocities. Throws InputError with the
// file's name and the reason.
LocalProblem read_fclib(const std::filesystem::path& file);

// The bytes of an HDF5 file in the local form.
std::string encode_fclib(const LocalProblem& problem, const std::string& title,
                         const std::string& description);

// The problem that the reference solves after `step` steps of the scene, with its default model. Throws
// InputError if there is none, or FCLib cannot express it, and Interrupted after a stop or the time limit.
LocalProblem problem_of_step(const Scene& scene, int step);

// FCLib's error: |r - P(r - u - (mu |u_t|, 0, 0))| / |q|, where P projects on the friction cones.
double fclib_residual(const LocalProblem& problem, const std::vector<double>& r);

struct FclibSolution {
  std::vector<double> r;
  double residual = 0;
};

// In double. Stops at the residual `goal`, when it has tried all that it can, or soon after `seconds` or a
// stop.
FclibSolution solve_fclib(const LocalProblem& problem, double goal, double seconds);

}  // namespace slipcheck::reference
