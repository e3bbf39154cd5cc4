#pragma once

// One zone's contacts in the kernel's lanes, with the memory that the kernel works in.

#include <memory>
#include <span>
#include <vector>

#include "solver/kernel/kernel.hpp"
#include "solver/schedule/partition.hpp"
#include "solver/state/batch.hpp"

namespace slipcheck::solver {

template <class Real>
class alignas(cache_line) Bundles {
 public:
  using Stage = typename Kernel<Real>::Stage;

  // Neighbouring lanes of one island. In a large island, few of these cover the zone.
  struct LaneRange {
    int first = 0, end = 0;
    int island = 0;
    Real peak = 0;  // see `find_peaks`
  };

  // Makes every contact of the zone active.
  void load(Batch<Real>& batch, const Partition& partition, const Zone& zone, const Kernel<Real>& kernel);

  const Work<Real>& work() const { return work_; }
  std::size_t count() const { return bundles_.size(); }
  std::span<const std::size_t> colour_starts() const { return colour_starts_; }

  // Those whose lanes are active.
  std::span<const LaneRange> live() const { return live_; }

  // Sets each live range's peak to the largest of its lanes' values.
  void find_peaks(const Real* by_lane);
  // Makes every range live, with a peak of 1 if a contact of it overlaps and else of 0.
  void revive_for_overlap();

  // Makes the lanes of the islands for which `is_over(island)` holds inactive.
  template <class Predicate>
  void retire(const Predicate& is_over) {
    std::erase_if(live_, [&](const LaneRange& range) {
      if (!is_over(range.island)) return false;
      for (int lane = range.first; lane < range.end; ++lane) active_[lane] = 0;
      return true;
    });
  }

 private:
  // Memory comes in blocks, so that a zone which grows keeps the pages that it has.
  struct alignas(cache_line) Block {
    std::array<std::byte, 256 << 10> bytes;
  };

  void place(const Zone& zone, const Kernel<Real>& kernel, std::size_t bytes_in_front);

  Work<Real> work_;
  std::span<const std::size_t> colour_starts_;
  std::vector<LaneRange> ranges_, live_;
  std::span<const LaneRange> all_;  // those of `ranges_` that are in use
  std::vector<Manifold<Real>*> manifolds_;
  std::vector<Real> active_, violation_, speed_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<std::byte*> bundles_;
  Manifold<Real> spare_{};
};

}  // namespace slipcheck::solver
