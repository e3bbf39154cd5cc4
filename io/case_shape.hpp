#pragma once

// Reads the shape of a [[body]], with its sizes, geometry and parts.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/case_values.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck {

// `shape`, and the keys of every shape.
std::vector<std::string> shape_keys();

// Those of other formats, for which the nearest spelling would be bad advice.
void refuse_foreign_shape_keys(const TomlTable& table);

// Whether the body's geometry, or that of one of its parts, comes from a `file`.
bool names_a_file(const TomlTable& body);

class ShapeReader {
 public:
  // A `file` is looked for in `folder`.
  explicit ShapeReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Leaves it to find_fault whether the geometry makes sense.
  void read(const TomlTable& table, Body& body, Warnings& warnings);

 private:
  void read_geometry(const TomlTable& table, Body& body);
  void read_from_file(const TomlTable& table, Body& body);
  Part read_part(const TomlTable& table, Warnings& warnings);

  std::filesystem::path folder_;
  std::map<std::pair<std::string, Shape>, Body> files_;  // many bodies may share one
};

}  // namespace slipcheck
