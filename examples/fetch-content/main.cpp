// The slipcheck program with one more engine, which stands in for yours:
//   build/my_checker check --engine mine --law isotropy

#include <slipcheck/check.hpp>
#include <slipcheck/simulation.hpp>

int main(int argc, char** argv) {
  const auto mine = [] {
    return slipcheck::make_float_engine({.friction = slipcheck::FrictionModel::pyramid});
  };
  return slipcheck::run_command_line(argc, argv, {{"mine", mine}});
}
