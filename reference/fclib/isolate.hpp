#pragma once

#include <functional>
#include <optional>
#include <string>

namespace slipcheck::reference {

// What `work` returns in a child process with limits on its time and memory, or nothing if that process
// dies. An InputError from `work` is thrown again here.
std::optional<std::string> run_isolated(const std::function<std::string()>& work);

}  // namespace slipcheck::reference
