#include "io/geometry/geometry_file.hpp"
#include "scene/validate_shape.hpp"
#include "tests/fuzz/target.hpp"

void slipcheck::exercise(std::string_view bytes) {
  GeometryFile file;
  try {
    file = parse_obj(bytes, "shape.obj");
  } catch (const InputError&) {
    return;
  }
  for (const Triangle& triangle : file.surface.triangles) {
    for (const int index : triangle)
      promise(index >= 0 && index < std::ssize(file.surface.points), "faces name points");
  }
  for (const Surface& object : objects_of(file)) {
    Inspector check;
    check_shape(check, {.shape = Shape::hull, .points = object.points});
  }
}
