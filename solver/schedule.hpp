#pragma once

// Sorts a step's contacts into islands, and into bundles that the kernel can solve side by side.

#include <cstdint>
#include <span>
#include <vector>

namespace slipcheck::solver {

// A contact as an edge between bodies. A body that is not dynamic is -1, and joins nothing.
struct Link {
  int a = -1, b = -1;
  int points = 0;
};

class Schedule {
 public:
  static constexpr int spare_lane = -1;

  // Colours greedily in the order given, so the order in which an island's contacts are solved depends
  // neither on other islands nor on the number of lanes.
  void build(std::span<const Link> links, std::size_t body_count, std::size_t lanes);

  std::size_t island_count() const { return island_sizes_.size(); }
  int island_of(std::size_t link) const { return link_islands_[link]; }
  int bodies_in(std::size_t island) const { return island_sizes_[island]; }

  // The link in each lane of each bundle.
  std::span<const int> lanes() const { return lanes_; }
  // Where each colour's bundles start, and where the last one's end. A colour has each body at most once.
  std::span<const std::size_t> colour_starts() const { return colour_starts_; }

  // Islands are grouped into sections small enough to stay in the cache from one sweep to the next, each
  // with colours of its own. This is where each section's colours end.
  std::span<const std::size_t> section_ends() const { return section_ends_; }

 private:
  struct Node {
    int parent = 0;  // in the union-find forest
    int island = -1;
    int bodies = 1;
    int next_extra_colour = 64;  // for a body that has used up the bits
    std::uint64_t colours = 0;
  };

  int root_of(int body);
  void find_islands(std::span<const Link> links);
  int take_colour(const Link& link);
  void colour_sections(std::span<const Link> links);
  void fill_lanes(std::span<const Link> links, std::size_t lanes);

  std::vector<Node> nodes_;
  std::vector<int> link_islands_, island_sizes_;
  std::vector<int> island_sections_, link_colours_, lanes_;
  std::vector<std::size_t> bucket_starts_, colour_starts_, section_ends_;
};

}  // namespace slipcheck::solver
