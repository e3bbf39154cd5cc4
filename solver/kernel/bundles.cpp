#include "solver/kernel/bundles.hpp"

namespace slipcheck::solver {

template <class Real>
void Bundles<Real>::load(Batch<Real>& batch, const Partition& partition, const Zone& zone,
                         const Kernel<Real>& kernel) {
  const std::span<const int> lanes = zone.schedule.lanes();
  colour_starts_ = zone.schedule.colour_starts();
  spare_.a = spare_.b = static_cast<int>(batch.bodies.size());
  manifolds_.resize(lanes.size());
  for (std::vector<Real>* by_lane : {&active_, &violation_, &speed_}) by_lane->resize(lanes.size());
  ranges_.resize(lanes.size() + 1);
  // Where ranges end is hard to predict, so this writes one for every lane and counts those that start.
  LaneRange* range = ranges_.data();
  int previous = Schedule::no_island;
  int first = 0;
  for (int lane = 0; lane < std::ssize(lanes); ++lane) {
    if (lanes[lane] == Schedule::spare_lane) {
      manifolds_[lane] = &spare_;
      active_[lane] = 0;
      previous = Schedule::no_island;
      continue;
    }
    const int contact = zone.links[lanes[lane]].contact;
    const int island = partition.island_of(contact);
    manifolds_[lane] = batch.contacts[contact];
    active_[lane] = 1;
    range += island != previous ? 1 : 0;
    first = island != previous ? lane : first;
    *range = {first, lane + 1, island};
    previous = island;
  }
  all_ = {ranges_.data() + 1, range + 1};
  live_.reserve(ranges_.capacity());
  live_.assign(all_.begin(), all_.end());
  place(zone, kernel, batch.has_rolling_friction ? kernel.rolling_bytes : 0);
  work_ = {&batch.model,      batch.terms.data(), batch.approaches.data(), batch.changes.data(),
           manifolds_.data(), active_.data(),     violation_.data(),       speed_.data(),
           bundles_.data(),   bundles_.size()};
  if (batch.has_rolling_friction) work_.couples = batch.couples->data();
}

template <class Real>
void Bundles<Real>::place(const Zone& zone, const Kernel<Real>& kernel, std::size_t bytes_in_front) {
  bundles_.resize(colour_starts_.back());
  std::size_t blocks = 0;
  std::span<std::byte> room;
  for (std::size_t i = 0; i < bundles_.size(); ++i) {
    const int points = zone.links[zone.schedule.lanes()[i * kernel.lanes]].points;
    const std::size_t lines =
        (bytes_in_front + kernel.bundle_bytes + kernel.point_bytes * points + cache_line - 1) / cache_line;
    if (room.size() < lines * cache_line) {
      if (blocks == blocks_.size()) blocks_.push_back(std::make_unique_for_overwrite<Block>());
      room = blocks_[blocks++]->bytes;
    }
    bundles_[i] = room.data() + bytes_in_front;
    room = room.subspan(lines * cache_line);
  }
}

template <class Real>
void Bundles<Real>::find_peaks(const Real* by_lane) {
  for (LaneRange& range : live_) {
    Real peak = 0;
    for (int lane = range.first; lane < range.end; ++lane) peak = std::max(peak, by_lane[lane]);
    range.peak = peak;
  }
}

template <class Real>
void Bundles<Real>::revive_for_overlap() {
  live_.assign(all_.begin(), all_.end());
  for (LaneRange& range : live_) {
    bool overlaps = false;
    for (int lane = range.first; lane < range.end; ++lane) {
      active_[lane] = 1;
      overlaps = overlaps || manifolds_[lane]->overlaps;
    }
    range.peak = overlaps ? 1 : 0;
  }
}

template class Bundles<float>;
template class Bundles<double>;

}  // namespace slipcheck::solver
