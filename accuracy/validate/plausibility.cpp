#include "accuracy/validate/plausibility.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck::validation {
namespace {

// Chosen: well beyond noise and filtering, and within the least mistake, which is inches or centimetres for
// metres.
constexpr double path_mismatch = 5;

// Chosen, as a share of the body's radius or smallest half extent. Real tosses overlap their table by a few
// percent.
constexpr double deep_overlap = 0.25;

// How far the positions get from the start, over the path that the velocities give. Unlike the length of the
// measured path, that does not grow with noise. Nothing if the bodies hardly move.
std::optional<double> travel_over_path(const MeasuredTrial& trial, const Scene& scene) {
  std::map<int, const MeasuredRow*> first, last;
  double furthest = 0, path = 0, size = HUGE_VAL;
  for (const MeasuredRow& row : trial.rows) {
    const MeasuredRow& start = *first.try_emplace(row.body, &row).first->second;
    const MeasuredRow*& before = last.try_emplace(row.body, &row).first->second;
    furthest = std::max(furthest, norm(row.state.position - start.state.position));
    path += (row.time - before->time) * std::max(norm(row.state.velocity), norm(before->state.velocity));
    size = std::min(size, inner_radius(scene.bodies[row.body]));
    before = &row;
  }
  return path > 0 && std::max(furthest, path) > size ? std::optional(furthest / path) : std::nullopt;
}

// Here it takes the measured path, since a body that bounces or circles gets nowhere.
bool outruns_its_positions(const MeasuredTrial& trial) {
  std::map<int, const MeasuredRow*> last;
  double moved = 0, path = 0;
  for (const MeasuredRow& row : trial.rows) {
    const MeasuredRow*& before = last.try_emplace(row.body, &row).first->second;
    moved += norm(row.state.position - before->state.position);
    path += (row.time - before->time) * std::min(norm(row.state.velocity), norm(before->state.velocity));
    before = &row;
  }
  return moved > 0 && path > path_mismatch * path_mismatch * moved;
}

// The least gap over the trial's rows, of one body at a time against the static ones, in that body's size.
double nearest_approach(const MeasuredTrial& trial, const Scene& scene) {
  double nearest = HUGE_VAL;
  for (const MeasuredRow& row : trial.rows) {
    const Body& body = scene.bodies[row.body];
    for (const Body& support : scene.bodies) {
      if (support.motion == Motion::fixed)
        nearest =
            std::min(nearest, gap_between(support, support.start, body, row.state) / inner_radius(body));
    }
  }
  return nearest;
}

}  // namespace

std::vector<std::string> doubts_about(const MeasuredData& data, const Scene& scene) {
  std::size_t too_far = 0, too_fast = 0, sunk = 0, aloft = 0;
  for (const MeasuredTrial& trial : data.trials) {
    too_far += travel_over_path(trial, scene).value_or(1) > path_mismatch ? 1 : 0;
    too_fast += outruns_its_positions(trial) ? 1 : 0;
    const double nearest = nearest_approach(trial, scene);
    sunk += nearest < -deep_overlap ? 1 : 0;
    aloft += nearest > 1 && nearest < HUGE_VAL ? 1 : 0;
  }
  std::vector<std::string> doubts;
  for (const auto& [count, sign] :
       {std::pair(too_far,
                  "the positions change far more than the velocities say. Are they in metres, and the times "
                  "in seconds?"),
        {too_fast,
         "the positions change far less than the velocities say. Are the times in seconds, and the "
         "velocities in m/s?"},
        {sunk,
         "a body is deep inside a static one. Is z up, and is each position that of the centre of mass?"},
        {aloft,
         "no body comes near a static one. Is the floor at the same height in the case and in the data?"}}) {
    if (2 * count > data.trials.size())
      doubts.push_back(fmt::format("In {} of {} trials, {}", count, data.trials.size(), sign));
  }
  return doubts;
}

}  // namespace slipcheck::validation
