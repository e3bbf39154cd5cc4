// Assimp reads STL. It is loaded on first use: linked, its 10 MB would add 3 ms to every start of the
// program.

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>

#include "io/geometry/geometry_file.hpp"
#include "io/geometry/plain_text.hpp"
#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

template <class Function>
Function* assimp_function(const char* name) {
  static void* const library = dlopen(SLIPCHECK_ASSIMP, RTLD_LAZY | RTLD_LOCAL);
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr)
    throw InputError("reading STL needs the library " SLIPCHECK_ASSIMP
                     "; install Assimp, or save the shape as OBJ");
  return reinterpret_cast<Function*>(function);
}

constexpr std::uint64_t triangle_bytes = 50;

// The size that the bytes would have as a binary file: a header, a count, and the triangles.
std::uint64_t binary_size(std::string_view bytes) {
  constexpr std::size_t header = 80;
  std::uint32_t count = 0;
  if (bytes.size() >= header + sizeof count) std::memcpy(&count, &bytes[header], sizeof count);
  return header + sizeof count + triangle_bytes * count;
}

// Normals are not used, and exporters write NaN in many spellings for that of a facet without area.
std::string with_zero_normals(std::string_view text) {
  constexpr std::string_view normal = "facet normal";
  std::string plain;
  for (auto at = text.find(normal); at != text.npos; at = text.find(normal)) {
    plain.append(text.substr(0, at + normal.size())).append(" 0 0 0\n");
    text.remove_prefix(at + normal.size());
    text.remove_prefix(std::min(text.find_first_of("o\n"), text.size()));  // up to "outer loop"
  }
  return plain.append(text);
}

// Assimp would accept a text that is cut short. A binary file may start with "solid" too.
std::string whole_stl_text(std::string_view bytes, const std::string& file_name) {
  std::string text;
  try {
    text = lower_case(trim(plain_text(bytes, file_name)));
  } catch (const InputError&) {
    throw InputError(
        fmt::format("{}: the file is damaged: it has {} bytes, where its count of triangles needs {}",
                    file_name, bytes.size(), binary_size(bytes)));
  }
  if (!text.starts_with("solid"))
    throw InputError(
        fmt::format("{}:1: this is not an STL file; expected 'solid', or the binary form", file_name));
  if (!trim(std::string_view(text).substr(text.rfind('\n') + 1)).starts_with("endsolid"))
    throw InputError(fmt::format("{}: the file is damaged: it does not end with 'endsolid'", file_name));
  return with_zero_normals(text) + '\n';
}

// STL has single precision. Of the numbers that round to `value`, the shortest is most likely the one meant.
double widened(float value) { return parse_number(fmt::format("{}", value)).value_or(NAN); }

void add_solid(GeometryFile& file, const aiMesh& solid, const std::string& file_name) {
  auto& [points, triangles] = file.surface;
  file.object_starts.push_back(triangles.size());
  // Every triangle has three vertices of its own.
  for (const aiVector3D& vertex : std::span(solid.mVertices, solid.mNumVertices)) {
    const Vec3& point = points.emplace_back(Vec3{widened(vertex.x), widened(vertex.y), widened(vertex.z)});
    if (!std::isfinite(point.x + point.y + point.z))
      throw InputError(
          fmt::format("{}: facet {} has a number that is not finite", file_name, triangles.size() + 1));
    const auto count = static_cast<int>(points.size());
    if (count % 3 == 0) triangles.push_back({count - 3, count - 2, count - 1});
  }
}

std::size_t count_word(std::string_view text, std::string_view word) {
  std::size_t count = 0;
  for (auto at = text.find(word); at != text.npos; at = text.find(word, at + 1)) ++count;
  return count;
}

}  // namespace

// Some exporters pad the end, by less than a triangle.
bool is_binary_stl(std::string_view bytes) {
  return bytes.size() >= binary_size(bytes) && bytes.size() < binary_size(bytes) + triangle_bytes;
}

GeometryFile parse_stl(std::string_view bytes, const std::string& file_name) {
  const bool is_binary = is_binary_stl(bytes);
  const std::string text = is_binary ? "" : whole_stl_text(bytes, file_name);
  bytes = is_binary ? bytes.substr(0, binary_size(bytes)) : text;

  const auto require_vertices = [&](std::size_t found) {
    if (found < 3 * count_word(text, "endfacet"))
      throw InputError(fmt::format("{}: the file is damaged: a facet lacks its 3 vertices", file_name));
  };
  require_vertices(count_word(text, "vertex"));  // Assimp would leak on its way out

  static std::mutex last_error;  // which Assimp keeps in a global
  const std::scoped_lock lock(last_error);
  const auto import = assimp_function<decltype(aiImportFileFromMemory)>("aiImportFileFromMemory");
  const auto release = assimp_function<decltype(aiReleaseImport)>("aiReleaseImport");
  const std::unique_ptr<const aiScene, decltype(release)> scene(
      import(bytes.data(), static_cast<unsigned>(bytes.size()), 0, "stl"), release);
  if (!scene) {
    const char* const cause = assimp_function<decltype(aiGetErrorString)>("aiGetErrorString")();
    throw InputError(fmt::format("{}: the file is damaged or empty: {}", file_name, printable(cause)));
  }
  GeometryFile file;
  for (const aiMesh* solid : std::span(scene->mMeshes, scene->mNumMeshes)) add_solid(file, *solid, file_name);
  require_vertices(file.surface.points.size());  // Assimp passes over the words that it does not know
  if (file.surface.triangles.empty()) throw InputError(fmt::format("{}: the file has no facets", file_name));
  return file;
}

}  // namespace slipcheck
