#include "io/geometry/geometry_file.hpp"

#include <fmt/format.h>

#include "io/files.hpp"
#include "io/text/text.hpp"
#include "scene/shapes/weld.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {

GeometryFile read_geometry_file(const std::filesystem::path& file) {
  const std::string name = printable(file.string(), 1000);
  const std::string extension = lower_case(file.extension().string());
  if (extension != ".obj" && extension != ".stl")
    throw InputError(fmt::format("{}: expected the name of an .obj or .stl file", name));
  const std::string bytes = read_file(file, limits::geometry_file_bytes);
  if (bytes.empty()) throw InputError(fmt::format("{}: the file is empty", name));
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError(fmt::format("{}: this is a Git LFS pointer, not the file; run 'git lfs pull'", name));
  if (extension == ".obj" && is_binary_stl(bytes))
    throw InputError(fmt::format("{}: this is a binary STL file; end its name in .stl", name));
  return extension == ".obj" ? parse_obj(bytes, name) : parse_stl(bytes, name);
}

std::vector<Surface> objects_of(const GeometryFile& file) {
  const std::span<const Triangle> triangles = file.surface.triangles;
  std::vector<std::size_t> ends = file.object_starts;
  ends.push_back(triangles.size());
  std::vector<Surface> objects;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    if (end > start) objects.push_back(welded(file.surface.points, triangles.subspan(start, end - start)));
    start = end;
  }
  return objects;
}

}  // namespace slipcheck
