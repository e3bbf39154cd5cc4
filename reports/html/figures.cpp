#include "reports/html/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "reports/escape.hpp"

namespace slipcheck::reports {
namespace {

using nlohmann::json;

// Digits that no screen could show are most of a page's size. Non-finite numbers become null.
json rounded(double value, int digits) {
  if (!std::isfinite(value)) return nullptr;
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = std::abs(value) < 1e9 && value == std::trunc(value);
  return whole ? json(static_cast<int>(value)) : json(value);
}

// A curve that barely varies keeps the digits in which it does.
json numbers(const std::vector<double>& values) {
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (const double value : values) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  const double shared = std::log10(std::max(std::abs(low), std::abs(high)) / (high - low));
  const int digits = std::isfinite(shared) ? std::clamp(4 + static_cast<int>(shared), 4, 17) : 17;
  json list = json::array();
  for (const double value : values) list.push_back(rounded(value, digits));
  return list;
}

json texts(const std::vector<std::string>& values) {
  json list = json::array();
  for (const std::string& value : values) list.push_back(one_line(value));
  return list;
}

json axis_json(const StudyAxis& axis) {
  return {{"label", one_line(axis.label)}, {"log", axis.log}, {"categories", texts(axis.categories)}};
}

// No '<' remains, so no text can end the script element or open a comment in it.
std::string script_text(const json& value) {
  std::string text;
  for (const char c : value.dump()) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

json vector_json(const Vec3& v, int digits) {
  return json::array({rounded(v.x, digits), rounded(v.y, digits), rounded(v.z, digits)});
}

json pose_json(const BodyState& state, const Vec3& origin) {
  json pose = vector_json(state.position - origin, 5);
  const Quat& q = state.orientation;
  for (const double part : {q.w, q.x, q.y, q.z}) pose.push_back(rounded(std::round(part * 1e4) / 1e4, 4));
  for (int axis = 0; axis < 3; ++axis) pose.push_back(rounded(state.velocity[axis], 3));
  return pose;
}

bool moves(const Body& body) { return body.motion != Motion::fixed; }

json track_json(const Scene& scene, const Track& track, const std::vector<std::size_t>& kept,
                const Vec3& origin) {
  json frames = json::array();
  for (const std::size_t index : kept) {
    if (index >= track.frames.size() || track.frames[index].size() != scene.bodies.size()) break;
    json& frame = frames.emplace_back(json::array());
    for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
      frame.push_back(moves(scene.bodies[b]) ? pose_json(track.frames[index][b], origin) : json());
    }
  }
  return frames;
}

json body_json(const Body& body, const Vec3& origin) {
  return {{"shape", name_of(body.shape)},
          {"dynamic", body.motion == Motion::dynamic},
          {"radius", rounded(body.radius, 5)},
          {"halfLength", rounded(body.half_length, 5)},
          {"halfExtents", vector_json(body.half_extents, 5)},
          {"start", pose_json(body.start, origin)}};
}

}  // namespace

std::string chart_json(const Chart& chart) {
  constexpr std::array kinds{"lines", "polar", "bars"};
  constexpr std::array looks{"line", "marked-line", "dots"};
  json curves = json::array();
  for (const Curve& curve : chart.curves) {
    curves.push_back({{"name", one_line(curve.points.name)},
                      {"key", curve.key},
                      {"guide", curve.points.guide},
                      {"look", looks.at(static_cast<std::size_t>(curve.look))},
                      {"x", numbers(curve.points.x)},
                      {"y", numbers(curve.points.y)},
                      {"labels", texts(curve.points.labels)}});
  }
  return script_text({{"kind", kinds.at(static_cast<std::size_t>(chart.kind))},
                      {"x", axis_json(chart.x)},
                      {"y", axis_json(chart.y)},
                      {"legend", chart.legend},
                      {"curves", curves}});
}

std::size_t pose_count(const Failure& failure) {
  const auto moving = std::ranges::count_if(failure.simplest.saved.scene.bodies, moves);
  return moving * (failure.playback.engine.frames.size() + failure.playback.reference.frames.size());
}

std::string animation_json(const Failure& failure, std::size_t stride) {
  const Scene& scene = failure.simplest.saved.scene;
  const Playback& playback = failure.playback;
  const int failing_step = failure.simplest.measure.step;

  std::vector<std::size_t> kept;
  json steps = json::array();
  for (std::size_t i = 0; i < playback.steps.size(); ++i) {
    if (i % stride != 0 && i + 1 != playback.steps.size() && playback.steps[i] != failing_step) continue;
    kept.push_back(i);
    steps.push_back(playback.steps[i]);
  }

  // Positions are relative to a body, so that a scene far from the origin survives the rounding.
  const auto anchor = std::ranges::find(scene.bodies, Motion::dynamic, &Body::motion);
  const Vec3 origin = anchor == scene.bodies.end() ? Vec3{} : anchor->start.position;
  json bodies = json::array();
  for (const Body& body : scene.bodies) bodies.push_back(body_json(body, origin));

  return script_text({{"dt", scene.world.dt},
                      {"gravity", vector_json(scene.world.gravity, 4)},
                      {"bodies", bodies},
                      {"steps", steps},
                      {"failingStep", failing_step},
                      {"engine", track_json(scene, playback.engine, kept, origin)},
                      {"reference", track_json(scene, playback.reference, kept, origin)}});
}

}  // namespace slipcheck::reports
