#include "reports/html/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/protocol/json.hpp"
#include "reports/escape.hpp"
#include "reports/html/shape_data.hpp"

namespace slipcheck::reports {
namespace {

// A curve that barely varies keeps the digits in which it does.
void write_values(JsonWriter& json, const std::vector<double>& values, double detail = HUGE_VAL) {
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (const double value : values) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  const double shared =
      std::log10(std::max(std::abs(low), std::abs(high)) / std::min(high - low, 100 * detail));
  const int digits = std::isfinite(shared) ? std::clamp(4 + static_cast<int>(shared), 4, 17) : 17;
  json.open('[');
  for (const double value : values) json.number(to_digits(value, digits));
  json.close(']');
}

void write_texts(JsonWriter& json, const std::vector<std::string>& values) {
  json.open('[');
  for (const std::string& value : values) json.string(one_line(value));
  json.close(']');
}

void write_axis(JsonWriter& json, const StudyAxis& axis) {
  json.open('{').key("label").string(one_line(axis.label)).key("log").boolean(axis.log);
  write_texts(json.key("categories"), axis.categories);
  json.close('}');
}

void write_curve(JsonWriter& json, const Curve& curve, double detail) {
  constexpr std::array looks{"line", "marked-line", "dots", "measured", "expected", "allowance"};
  json.open('{').key("name").string(one_line(curve.points.name)).key("key").integer(curve.key);
  json.key("guide").boolean(curve.points.guide);
  json.key("look").string(looks.at(static_cast<std::size_t>(curve.look)));
  write_values(json.key("x"), curve.points.x);
  write_values(json.key("y"), curve.points.y, detail);
  write_texts(json.key("labels"), curve.points.labels);
  json.close('}');
}

// No '<' remains, so no text can end the script element or open a comment in it.
std::string script_text(const JsonWriter& json) {
  std::string text;
  for (const char c : json.text()) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

bool moves(const Body& body) { return body.motion != Motion::fixed; }

void write_track(JsonWriter& json, const Scene& scene, const Track& track,
                 const std::vector<std::size_t>& kept, const Vec3& origin) {
  json.open('[');
  for (const std::size_t index : kept) {
    if (index >= track.frames.size() || track.frames[index].size() != scene.bodies.size()) break;
    json.open('[');
    for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
      if (moves(scene.bodies[b])) {
        write_pose(json, track.frames[index][b], origin);
      } else {
        json.null();
      }
    }
    json.close(']');
  }
  json.close(']');
}

// Where the dynamic bodies are, at a few dozen moments in all.
std::vector<Vec3> sights_of(const Scene& scene, const Track& track) {
  constexpr std::size_t most = 48;
  std::vector<Vec3> path;
  for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
    if (scene.bodies[b].motion != Motion::dynamic) continue;
    path.push_back(scene.bodies[b].start.position);
    for (const Frame& frame : track.frames) {
      if (b < frame.size() && std::isfinite(norm(frame[b].position))) path.push_back(frame[b].position);
    }
  }
  std::vector<Vec3> sights;
  for (std::size_t i = 0; i < path.size(); i += 1 + path.size() / most) sights.push_back(path[i]);
  return sights;
}

void write_body(JsonWriter& json, const Body& body, const Vec3& origin, std::span<const Vec3> sights) {
  write_shape(json.open('{'), body, sights);
  json.key("dynamic").boolean(body.motion == Motion::dynamic);
  write_pose(json.key("start"), body.start, origin);
  json.close('}');
}

void write_scene(JsonWriter& json, const Scene& scene, const std::vector<const Track*>& tracks,
                 const std::vector<std::size_t>& kept) {
  // Positions are relative to a body, so that a scene far from the origin survives the rounding.
  const auto anchor = std::ranges::find(scene.bodies, Motion::dynamic, &Body::motion);
  const Vec3 origin = anchor == scene.bodies.end() ? Vec3{} : anchor->start.position;
  json.open('{').key("dt").number(scene.world.dt).key("gravity").vector(to_digits(scene.world.gravity, 4));
  json.key("bodies").open('[');
  const std::vector<Vec3> sights = sights_of(scene, *tracks.front());
  for (const Body& body : scene.bodies) write_body(json, body, origin, sights);
  json.close(']').key("tracks").open('[');
  for (const Track* track : tracks) write_track(json, scene, *track, kept, origin);
  json.close(']').close('}');
}

}  // namespace

std::string chart_json(const Chart& chart) {
  constexpr std::array kinds{"lines", "polar", "bars"};
  JsonWriter json;
  json.open('{').key("kind").string(kinds.at(static_cast<std::size_t>(chart.kind)));
  write_axis(json.key("x"), chart.x);
  write_axis(json.key("y"), chart.y);
  json.key("legend").boolean(chart.legend).key("curves").open('[');
  for (const Curve& curve : chart.curves) write_curve(json, curve, chart.detail);
  return script_text(json.close(']').close('}'));
}

std::size_t pose_count(const Example& example, const Playback& playback) {
  const auto moving = [](const Scene& scene) { return std::ranges::count_if(scene.bodies, moves); };
  return moving(example.saved.scene) * (playback.engine.frames.size() + playback.reference.frames.size()) +
         moving(playback.twin.scene) * playback.twin.track.frames.size();
}

std::string animation_json(const Example& example, const Playback& playback, int key, std::size_t stride) {
  const int failing_step = example.measure.step;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < playback.steps.size(); ++i) {
    if (i % stride != 0 && i + 1 != playback.steps.size() && playback.steps[i] != failing_step) continue;
    kept.push_back(i);
  }

  JsonWriter json;
  json.open('{').key("key").integer(key).key("steps").open('[');
  for (const std::size_t index : kept) json.integer(playback.steps[index]);
  json.close(']').key("failingStep").integer(failing_step);
  write_scene(json.key("scene"), example.saved.scene, {&playback.engine, &playback.reference}, kept);
  if (has_twin(playback)) write_scene(json.key("twin"), playback.twin.scene, {&playback.twin.track}, kept);
  return script_text(json.close('}'));
}

}  // namespace slipcheck::reports
