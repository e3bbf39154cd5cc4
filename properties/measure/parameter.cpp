#include "slipcheck/law.hpp"

namespace slipcheck {

double Trial::parameter(const std::string& name, double absent) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? absent : found->second;
}

}  // namespace slipcheck
