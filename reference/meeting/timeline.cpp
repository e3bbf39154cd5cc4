#include "reference/meeting/timeline.hpp"

#include <algorithm>
#include <utility>

#include "reference/collision/detect.hpp"

namespace slipcheck::reference {
namespace {

constexpr std::size_t most_work = 1024;  // of one body in one step: the bodies of all its solves
constexpr double half_the_slop = 5e-4;   // of the pair's size

}  // namespace

Timeline::Timeline(std::span<Solid> solids, std::vector<Ruling> rulings, double h)
    : solids_(solids),
      rulings_(std::move(rulings)),
      h_(h),
      departures_(solids.begin(), solids.end()),
      departure_times_(solids.size()),
      work_(solids.size()) {
  std::vector<bool> searching(solids.size());
  for (std::size_t body = 0; body < solids.size(); ++body) {
    // The review has cleared the pairs of kept bodies. A crowd may still meet a fast kinematic body.
    searching[body] = rulings_[body] != Ruling::kept;
  }
  look_for_meetings(searching);
}

void Timeline::look_for_meetings(const std::vector<bool>& of_bodies) {
  const double left = time_left();
  Seams seams(solids_, left, &Solid::velocity);
  for (const BodyPair& pair : nearby_pairs(solids_, {.time = left})) {
    const auto [a, b] = pair;
    if (!(of_bodies[a] || of_bodies[b]) || !looks_for_meeting(solids_, rulings_, pair, h_)) continue;
    if (const std::optional<Meeting> meeting = first_meeting(solids_, seams, a, b, left, {half_the_slop}))
      appointments_[pair] = {now_ + meeting->delay, *meeting};
  }
}

std::optional<BodyPair> Timeline::advance() {
  if (appointments_.empty()) return std::nullopt;
  const auto next = std::ranges::min_element(
      appointments_, [](const auto& one, const auto& other) { return one.second.time < other.second.time; });
  const auto [pair, appointment] = *next;
  appointments_.erase(next);
  const Real delay = refine_meeting(solids_, appointment.meeting, appointment.time - now_);
  if (now_ + delay >= h_) return advance();
  now_ += std::max(delay, Real());
  for (std::size_t body = 0; body < solids_.size(); ++body) {
    Solid& solid = solids_[body] = departures_[body];
    advance_pose(solid, solid.velocity, now_ - departure_times_[body]);
  }
  return pair;
}

bool Timeline::is_exhausted(const BodyPair& pair) const {
  return std::max(work_[pair.first], work_[pair.second]) >= most_work;
}

void Timeline::redirect(const std::vector<int>& bodies, bool look_ahead) {
  std::vector<bool> redirected(solids_.size());
  for (const int body : bodies) {
    redirected[body] = true;
    work_[body] += bodies.size();
    departures_[body] = solids_[body];
    departure_times_[body] = now_;
  }
  std::erase_if(appointments_, [&](const auto& entry) {
    return redirected[entry.first.first] || redirected[entry.first.second];
  });
  if (look_ahead) look_for_meetings(redirected);
}

std::vector<Real> Timeline::rewind() {
  std::ranges::copy(departures_, solids_.begin());
  return departure_times_;
}

}  // namespace slipcheck::reference
