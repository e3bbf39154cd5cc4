#include "solver/schedule.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "solver/collision/collide.hpp"

namespace slipcheck::solver {

void Schedule::build(std::span<const Link> links, std::size_t body_count, std::size_t lanes) {
  nodes_.resize(body_count);
  for (std::size_t i = 0; i < body_count; ++i) nodes_[i] = {static_cast<int>(i)};
  find_islands(links);
  colour_sections(links);
  fill_lanes(links, lanes);
}

int Schedule::root_of(int body) {
  while (nodes_[body].parent != body) body = nodes_[body].parent = nodes_[nodes_[body].parent].parent;
  return body;
}

void Schedule::find_islands(std::span<const Link> links) {
  for (const Link& link : links) {
    if (link.a < 0 || link.b < 0) continue;
    int larger = root_of(link.a);
    int smaller = root_of(link.b);
    if (larger == smaller) continue;
    if (nodes_[larger].bodies < nodes_[smaller].bodies) std::swap(larger, smaller);
    nodes_[smaller].parent = larger;
    nodes_[larger].bodies += nodes_[smaller].bodies;
  }
  island_sizes_.clear();
  island_sizes_.reserve(nodes_.size());
  link_islands_.resize(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    Node& root = nodes_[root_of(std::max(links[i].a, links[i].b))];
    if (root.island < 0) {
      root.island = static_cast<int>(island_sizes_.size());
      island_sizes_.push_back(root.bodies);
    }
    link_islands_[i] = root.island;
  }
}

int Schedule::take_colour(const Link& link) {
  Node& a = nodes_[link.a < 0 ? link.b : link.a];
  Node& b = nodes_[link.b < 0 ? link.a : link.b];
  const int colour = std::countr_one(a.colours | b.colours);
  if (colour < 64) {
    a.colours |= std::uint64_t{1} << colour;
    b.colours |= std::uint64_t{1} << colour;
    return colour;
  }
  const int extra = std::max(a.next_extra_colour, b.next_extra_colour);
  a.next_extra_colour = b.next_extra_colour = extra + 1;
  return extra;
}

void Schedule::colour_sections(std::span<const Link> links) {
  constexpr int section_bodies = 512;
  section_ends_.assign(1, 0);
  island_sections_.resize(nodes_.size());
  for (int island = 0, bodies = 0; island < std::ssize(island_sizes_); bodies += island_sizes_[island++]) {
    if (bodies >= section_bodies) {
      section_ends_.push_back(0);
      bodies = 0;
    }
    island_sections_[island] = static_cast<int>(section_ends_.size()) - 1;
  }
  link_colours_.resize(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    link_colours_[i] = take_colour(links[i]);
    std::size_t& colours = section_ends_[island_sections_[link_islands_[i]]];
    colours = std::max<std::size_t>(colours, link_colours_[i] + 1);
  }
  if (section_ends_.size() == 1) return;
  std::partial_sum(section_ends_.begin(), section_ends_.end(), section_ends_.begin());
  for (std::size_t i = 0; i < links.size(); ++i) {
    const int section = island_sections_[link_islands_[i]];
    if (section > 0) link_colours_[i] += static_cast<int>(section_ends_[section - 1]);
  }
}

// A counting sort by colour and then by points, since a bundle costs as much as its fullest lane.
void Schedule::fill_lanes(std::span<const Link> links, std::size_t lanes) {
  const auto bucket_of = [&](std::size_t i) { return max_points * (link_colours_[i] + 1) - links[i].points; };
  bucket_starts_.resize(max_points * section_ends_.back());
  std::ranges::fill(bucket_starts_, 0);
  for (std::size_t i = 0; i < links.size(); ++i) ++bucket_starts_[bucket_of(i)];
  colour_starts_.assign(1, 0);
  std::size_t next = 0;
  for (std::size_t bucket = 0; bucket < bucket_starts_.size(); ++bucket) {
    const std::size_t size = std::exchange(bucket_starts_[bucket], next);
    next += size;
    if ((bucket + 1) % max_points != 0) continue;
    colour_starts_.push_back((next + lanes - 1) / lanes);
    next = colour_starts_.back() * lanes;
  }
  lanes_.resize(next);
  std::ranges::fill(lanes_, spare_lane);
  for (std::size_t i = 0; i < links.size(); ++i) lanes_[bucket_starts_[bucket_of(i)]++] = static_cast<int>(i);
}

}  // namespace slipcheck::solver
