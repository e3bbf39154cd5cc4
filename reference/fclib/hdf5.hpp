#pragma once

// HDF5 files as flat lists of named arrays.

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace slipcheck::reference {

constexpr std::size_t most_dataset_values = 20'000'000;

// By path within the file. A group is an empty array, and what the file lacks is left out.
using Arrays = std::map<std::string, std::vector<double>>;

// The HDF5 library can crash or loop on a damaged file, so it reads in a child process. Throws
// InputError with the reason, but without the file's name.
Arrays read_arrays(const std::filesystem::path& file, const std::vector<std::string>& paths);

using Datasets = std::map<std::string, std::variant<std::vector<int>, std::vector<double>, std::string>>;

// The bytes of a file that holds these.
std::string encode_datasets(const Datasets& datasets);

}  // namespace slipcheck::reference
