#pragma once

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <string>

#include "scene/limits.hpp"
#include "scene/validate.hpp"

namespace slipcheck {

// Checks the values of one table after another, and keeps the first fault.
class Inspector {
 public:
  void enter(const char* table, std::size_t index) {
    table_ = table;
    index_ = index;
  }

  // Of the current body, or none for the body itself.
  void enter_part(std::optional<std::size_t> part) { part_ = part; }

  void refuse(const char* key, std::string cause) {
    if (!fault_) fault_ = SceneFault{table_, index_, key, std::move(cause), part_};
  }

  void finite(const char* key, double value) {
    if (std::abs(value) <= limits::largest_number) return;
    refuse(key, fmt::format("expected a finite number within the limit of {}, found {}",
                            limits::largest_number, value));
  }

  void finite(const char* key, const Vec3& value) {
    for (int axis = 0; axis < 3; ++axis) finite(key, value[axis]);
  }

  void not_negative(const char* key, double value) {
    finite(key, value);
    if (value < 0) refuse(key, fmt::format("expected zero or a positive number, found {}", value));
  }

  void positive(const char* key, double value) {
    finite(key, value);
    if (value <= 0) {
      refuse(key, fmt::format("expected a positive number, found {}", value));
    } else if (value < limits::smallest_positive) {
      refuse(key, fmt::format("{} is below the limit of {}", value, limits::smallest_positive));
    }
  }

  void positive(const char* key, const Vec3& value) {
    for (int axis = 0; axis < 3; ++axis) positive(key, value[axis]);
  }

  void share(const char* key, double value) {
    if (!(value >= 0 && value <= 1))
      refuse(key, fmt::format("expected a number from 0 to 1, found {}", value));
  }

  void unit(const char* key, const Quat& value) {
    constexpr double single_precision_drift = 1e-5;
    if (!(std::abs(length_of(value) - 1) <= single_precision_drift))
      refuse(key, fmt::format("expected a unit quaternion, found one of length {}", length_of(value)));
  }

  // Whether `body` is an index into the scene's bodies.
  bool known_body(const char* key, int body, const Scene& scene) {
    const bool known = body >= 0 && static_cast<std::size_t>(body) < scene.bodies.size();
    if (!known) refuse(key, fmt::format("there is no body with the index {}", body));
    return known;
  }

  const std::optional<SceneFault>& fault() const { return fault_; }

 private:
  const char* table_ = "world";
  std::size_t index_ = 0;
  std::optional<std::size_t> part_;
  std::optional<SceneFault> fault_;
};

}  // namespace slipcheck
