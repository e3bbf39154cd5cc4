#pragma once

#include <stdexcept>

namespace slipcheck {

// Bad usage or a bad input file. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace slipcheck
