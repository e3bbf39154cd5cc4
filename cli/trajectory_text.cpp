#include "cli/trajectory_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "io/text/text.hpp"
#include "reports/escape.hpp"

namespace slipcheck::cli {
namespace {

void append_state(std::string& text, const BodyState& state, const char* non_finite) {
  const auto& [p, q, v, w] = state;
  for (const double number : {p.x, p.y, p.z, q.w, q.x, q.y, q.z, v.x, v.y, v.z, w.x, w.y, w.z}) {
    if (std::isfinite(number)) {
      fmt::format_to(std::back_inserter(text), "{},", number);
    } else {
      text.append(non_finite).append(",");
    }
  }
  text.pop_back();
}

void pass_on_if_long(std::string& text, const TextSink& sink) {
  constexpr std::size_t piece = 1U << 16U;
  if (text.size() < piece) return;
  sink(text);
  text.clear();
}

std::string json_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : valid_utf8(text)) {
    const auto code = static_cast<unsigned char>(letter);
    const bool needs_escape = code < ' ' || letter == '"' || letter == '\\';
    quoted += needs_escape ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  return quoted + '"';
}

// A spreadsheet would run a field that starts like a formula, even in quotes. An apostrophe marks it as text.
std::string csv_field(const std::string& text) {
  std::string field = reports::harmless(text);
  const std::string_view start = trim(field).substr(0, 1);
  if (start.find_first_of("=+-@") != std::string_view::npos) field.insert(0, "'");
  if (field.find_first_of(",;\"\n\t") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

int step_of_frame(std::size_t frame, int every, int steps) {
  return static_cast<int>(std::min<std::size_t>(frame * every, steps));
}

void write_json(const Scene& scene, const std::vector<Frame>& frames, int every, const TextSink& sink) {
  std::string text = fmt::format(R"({{"format":1,"dt":{},"steps":{},"every":{},"bodies":[)", scene.world.dt,
                                 scene.world.steps, every);
  for (const Body& body : scene.bodies)
    text += (&body == scene.bodies.data() ? "" : ",") + json_string(body.name);
  text += "],\"states\":[";
  for (const Frame& frame : frames) {
    text += &frame == frames.data() ? "\n[" : ",\n[";
    for (const BodyState& state : frame) {
      text += &state == frame.data() ? "[" : ",[";
      append_state(text, state, "null");
      text += ']';
    }
    text += ']';
    pass_on_if_long(text, sink);
  }
  sink(text + "]}\n");
}

void write_csv(const Scene& scene, const std::vector<Frame>& frames, int every, const TextSink& sink) {
  std::vector<std::string> names(scene.bodies.size());
  std::ranges::transform(scene.bodies, names.begin(), csv_field, &Body::name);
  std::string text = "step,time,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n";
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const int step = step_of_frame(i, every, scene.world.steps);
    for (std::size_t body = 0; body < names.size(); ++body) {
      text += fmt::format("{},{:.12g},{},", step, step * scene.world.dt, names[body]);
      append_state(text, frames[i][body], "nan");
      text += '\n';
    }
    pass_on_if_long(text, sink);
  }
  sink(text);
}

}  // namespace slipcheck::cli
