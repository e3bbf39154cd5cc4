#pragma once

// OBJ and STL files. Every failure is an InputError that names the file, the line if it is known, and the
// cause.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scene/shapes/surface.hpp"

namespace slipcheck {

struct GeometryFile {
  Surface surface;  // as the file lists it, so points may be repeated or unused
  // The first triangle of each object. In an OBJ file without objects, groups count as such.
  std::vector<std::size_t> object_starts;
};

// The extension, in any letter case, names the format.
GeometryFile read_geometry_file(const std::filesystem::path& file);

GeometryFile parse_obj(std::string_view bytes, const std::string& file_name);
GeometryFile parse_stl(std::string_view bytes, const std::string& file_name);
bool is_binary_stl(std::string_view bytes);

// Each object with its own points, welded.
std::vector<Surface> objects_of(const GeometryFile& file);

}  // namespace slipcheck
