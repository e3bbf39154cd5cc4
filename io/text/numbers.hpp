#pragma once

// Numbers as typed on a command line. Each throws InputError that starts with `what`.

#include <cstdint>
#include <string>

namespace slipcheck {

// "1e6" is a whole number too.
std::uint64_t whole_number(const std::string& what, const std::string& text, std::uint64_t least,
                           std::uint64_t most);

double real_number(const std::string& what, const std::string& text, double least, double most);

}  // namespace slipcheck
