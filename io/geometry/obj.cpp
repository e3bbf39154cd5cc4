// tinyobjloader walks the statements. It takes a number that it cannot read for zero and rounds the others
// loosely, so each vertex and face is held against its own line.

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "io/geometry/geometry_file.hpp"
#include "io/geometry/plain_text.hpp"
#include "io/geometry/polygon.hpp"
#include "io/text/text.hpp"
#include "scene/limits.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

// One statement a line, with every character in its old place. The library knows neither a comment after a
// face nor a line that ends in a backslash and goes on.
std::string bare_statements(std::string text) {
  bool in_comment = false;
  for (char& c : text) {
    in_comment = c == '#' || (in_comment && c != '\n');
    if (in_comment || c == '\t') c = ' ';
  }
  text += '\n';
  // Only vertices and faces go on. A name may end in that byte, in a Windows path or in Shift JIS.
  std::size_t start = text.find_first_not_of(' ');
  for (auto end = text.find('\n'); end + 1 < text.size(); end = text.find('\n', end + 1)) {
    if ((text[start] == 'v' || text[start] == 'f') && text[end - 1] == '\\') {
      text.replace(end - 1, 2, "  ");
    } else {
      start = text.find_first_not_of(' ', end + 1);
    }
  }
  return text;
}

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  return word;
}

class ObjFile {
 public:
  ObjFile(std::string_view bytes, const std::string& file_name)
      : file_name_(file_name), text_(plain_text(bytes, file_name)), stream_(bare_statements(text_)) {}

  GeometryFile read() {
    tinyobj::callback_t on;
    on.vertex_cb = [](void* self, double, double, double, double) { of(self).add_vertex(); };
    on.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      of(self).add_face({corners, static_cast<std::size_t>(count)});
    };
    on.object_cb = [](void* self, const char*) { of(self).begin(of(self).objects_); };
    on.group_cb = [](void* self, const char**, int) { of(self).begin(of(self).groups_); };
    tinyobj::LoadObjWithCallback(stream_, on, this);
    if (surface_.points.empty())
      throw InputError(
          fmt::format("{}: the file has no vertices; expected lines such as 'v 0 0 1'", file_name_));
    return {std::move(surface_), objects_.empty() ? groups_ : objects_};
  }

 private:
  static ObjFile& of(void* self) { return *static_cast<ObjFile*>(self); }

  void begin(std::vector<std::size_t>& starts) const { starts.push_back(surface_.triangles.size()); }

  // The statement that the library has just read.
  std::string_view statement() {
    const std::string_view read = stream_.view().substr(0, static_cast<std::size_t>(stream_.tellg()) - 1);
    return read.substr(read.rfind('\n') + 1);
  }

  [[noreturn]] void refuse(std::string_view cause) {
    const auto line =
        1 + std::count(text_.begin(), text_.begin() + (statement().data() - stream_.view().data()), '\n');
    throw InputError(fmt::format("{}:{}: {}: {}", file_name_, line, printable(trim(statement())), cause));
  }

  // A weight or a colour may follow.
  void add_vertex() {
    std::string_view rest = statement();
    take_word(rest);
    Vec3& point = surface_.points.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = parse_number(take_word(rest)).value_or(NAN);
      if (std::isfinite(point[axis])) continue;
      refuse(statement().find(',') == rest.npos
                 ? "expected 3 finite numbers"
                 : "expected 3 numbers with spaces between, and no decimal comma");
    }
  }

  void add_face(std::span<const tinyobj::index_t> corners) {
    if (corners.size() < 3 || corners.size() > limits::polygon_corners)
      refuse(fmt::format("expected from 3 corners to the limit of {}", limits::polygon_corners));
    std::string_view rest = statement();
    take_word(rest);
    const auto count = static_cast<int>(surface_.points.size());
    std::vector<int> polygon;
    for (const tinyobj::index_t& corner : corners) {
      const std::string_view word = take_word(rest);
      const int index = corner.vertex_index;
      if (parse_number(word.substr(0, word.find('/'))) != index || index == 0 || index > count ||
          index < -count) {
        refuse(fmt::format("'{}' is not the index of a vertex; there are {} so far, counted from 1",
                           printable(word), count));
      }
      polygon.push_back(index > 0 ? index - 1 : count + index);
    }
    cut_into_triangles(std::move(polygon), surface_.points, surface_.triangles);
  }

  std::string file_name_;
  std::string text_;
  std::istringstream stream_;
  Surface surface_;
  std::vector<std::size_t> objects_, groups_;
};

}  // namespace

GeometryFile parse_obj(std::string_view bytes, const std::string& file_name) {
  return ObjFile(bytes, file_name).read();
}

}  // namespace slipcheck
