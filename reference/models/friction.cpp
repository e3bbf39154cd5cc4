// Friction on rigid contact. Every kind is a set of rows whose impulse is bounded by normal impulses.

#include <algorithm>
#include <utility>

#include "reference/models/models.hpp"

namespace slipcheck::reference {
namespace {

std::span<Site> sites_of(Formulation& out, const Pair& pair) {
  return std::span(out.sites).last(pair.manifold.points.size());
}

Term<Real> share_of_normal(const Site& site, const Real& weight) {
  return {site.normal_rows.front().index, weight};
}

void add_disc(Formulation& out, const Pair& pair, const Application& at, Site& site,
              std::vector<Term<Real>> limit) {
  const auto [first, second] = tangents(site.normal);
  const int row = out.add(BlockKind::friction, {impulse_row(pair, at, first), impulse_row(pair, at, second)},
                          std::move(limit));
  site.friction_rows = {{row, rounded(first)}, {row + 1, rounded(second)}};
}

void add_twist(Formulation& out, const Pair& pair, Site& site, std::vector<Term<Real>> limit) {
  site.twist_row = out.add(BlockKind::friction, {couple_row(pair, site.normal)}, std::move(limit));
}

}  // namespace

void add_cone_friction(Formulation& out, const Pair& pair, LeverArm lever_arm) {
  if (pair.friction <= 0) return;
  const std::span<Site> sites = sites_of(out, pair);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    add_disc(out, pair, application(pair, pair.manifold.points[i], lever_arm), sites[i],
             {share_of_normal(sites[i], pair.friction)});
  }
}

void add_pyramid_friction(Formulation& out, const Pair& pair, LeverArm lever_arm) {
  if (pair.friction <= 0) return;
  const std::span<Site> sites = sites_of(out, pair);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const Application at = application(pair, pair.manifold.points[i], lever_arm);
    for (const Vector& tangent : tangents(sites[i].normal)) {
      const int row = out.add(BlockKind::friction, {impulse_row(pair, at, tangent)},
                              {share_of_normal(sites[i], pair.friction)});
      sites[i].friction_rows.push_back({row, rounded(tangent)});
    }
  }
}

void add_patch_friction(Formulation& out, const Pair& pair, LeverArm lever_arm, double spinning_friction) {
  const std::span<Site> sites = sites_of(out, pair);
  const Real count = static_cast<double>(sites.size());
  Application mean;
  Site patch{.pair = sites.front().pair, .normal = sites.front().normal, .gap = sites.front().gap};
  for (const Contact& contact : pair.manifold.points) {
    const Application at = application(pair, contact, lever_arm);
    for (int side = 0; side < 2; ++side) mean[side] = mean[side] + at[side] / count;
    if (contact.gap >= patch.gap) continue;
    patch.gap = contact.gap;
    patch.normal = contact.normal;
  }
  patch.position = mean[1];

  std::vector<Term<Real>> sliding, twisting;
  for (const Site& site : sites) {
    const Real distance = norm(cross(site.position - patch.position, patch.normal));
    patch.normal_rows.push_back({site.normal_rows.front().index, static_cast<double>(distance)});
    sliding.push_back(share_of_normal(site, pair.friction));
    twisting.push_back(share_of_normal(site, pair.friction * distance + spinning_friction));
  }
  if (pair.friction > 0) add_disc(out, pair, mean, patch, std::move(sliding));
  if ((pair.friction > 0 && sites.size() > 1) || spinning_friction > 0)
    add_twist(out, pair, patch, std::move(twisting));
  out.sites.resize(out.sites.size() - sites.size());
  out.sites.push_back(std::move(patch));
}

// One couple for the whole pair, about the normal of its deepest point.
void add_torsional_friction(Formulation& out, const Pair& pair, double spinning_friction) {
  if (spinning_friction <= 0) return;
  const std::span<Site> sites = sites_of(out, pair);
  Site* deepest = sites.data();
  std::vector<Term<Real>> limit;
  for (Site& site : sites) {
    limit.push_back(share_of_normal(site, spinning_friction));
    if (site.gap < deepest->gap) deepest = &site;
  }
  add_twist(out, pair, *deepest, std::move(limit));
  for (Site& site : sites) site.twist_row = deepest->twist_row;
}

// One couple for the whole pair, across the normal of its deepest point. Its two rows are one block, so its
// limit is a disc.
void add_rolling_friction(Formulation& out, const Pair& pair, int index, double rolling_friction) {
  if (rolling_friction <= 0) return;
  const std::span<Site> sites(std::ranges::lower_bound(out.sites, index, {}, &Site::pair), out.sites.end());
  const Site* deepest = sites.data();
  std::vector<Term<Real>> limit;
  for (const Site& site : sites) {
    for (const Term<double>& normal : site.normal_rows) limit.push_back({normal.index, rolling_friction});
    if (site.gap < deepest->gap) deepest = &site;
  }
  const auto [first, second] = tangents(deepest->normal);
  const int row =
      out.add(BlockKind::friction, {couple_row(pair, first), couple_row(pair, second)}, std::move(limit));
  for (Site& site : sites) site.rolling_rows = {{row, rounded(first)}, {row + 1, rounded(second)}};
}

}  // namespace slipcheck::reference
