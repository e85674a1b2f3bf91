#include "codelets/halo/routes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace vlasta::inline codelets {

HaloRoutes::HaloRoutes(std::vector<Range> subdomains, bool periodic, Interpolation scheme,
                       int cells)
    : subdomains_(std::move(subdomains)), periodic_(periodic), bands_(bands_of(scheme)) {
  for (const Range subdomain : subdomains_) points_ += subdomain.size();
  if (periodic) cells = std::min(cells, points_ / 2 + 2);
  width_ = cells + taps_of(scheme) / 2 - 1 + std::max(bands_ - 1, 0);
  for (int rank = 0; rank < std::ssize(subdomains_); ++rank) {
    if (subdomains_[rank].empty()) continue;
    add_routes(rank, false);
    add_routes(rank, true);
  }
}

int HaloRoutes::cells_for(double farthest, int points) {
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::fmin(farthest, points)) + 1));
}

Range HaloRoutes::extent_of(int rank) const {
  const Range extent{subdomains_[rank].begin - width_, subdomains_[rank].end + width_};
  return periodic_ ? extent : extent.overlap({0, points_});
}

SweptAxis HaloRoutes::axis_of(int rank) const {
  const Range subdomain = subdomains_[rank];
  const Range extent = extent_of(rank);
  return {.points = extent.size(),
          .periodic = false,
          .kept = {subdomain.begin - extent.begin, subdomain.end - extent.begin},
          .spills_low = !periodic_ && subdomain.begin == 0,
          .spills_high = !periodic_ && subdomain.end == points_,
          .period = periodic_ ? points_ : 0,
          .spline = {}};
}

void HaloRoutes::add_routes(int rank, bool upper) {
  const Range extent = extent_of(rank);
  const Range halo = upper ? Range{subdomains_[rank].end, extent.end}
                           : Range{extent.begin, subdomains_[rank].begin};
  std::map<int, std::map<int, std::vector<RowMix::Term>>> by_giver_and_row;
  const auto add = [&](int node, int source, double weight) {
    if (!periodic_ && (source < 0 || source >= points_)) return;
    source = wrap(source, points_);
    const auto subdomain = std::ranges::upper_bound(subdomains_, source, {}, &Range::end);
    by_giver_and_row[static_cast<int>(subdomain - subdomains_.begin())][node - halo.begin]
        .push_back({source - subdomain->begin, weight});
  };
  for (int node = halo.begin; node < halo.end; ++node) add(node, node, 1);
  const int outwards = upper ? 1 : -1;
  const int outermost = upper ? halo.end - 1 : halo.begin;
  for (int band = 0; band < bands_; ++band) {
    int source = outermost;
    for (const SplineGhost& ghost : spline_ghosts(bands_)) {
      add(outermost - outwards * band, source += outwards, ghost.value[band]);
    }
  }
  for (auto& [giver, rows] : by_giver_and_row) {
    HaloRoute route{giver, rank, upper, {rows.begin()->first, rows.rbegin()->first + 1}, {}};
    for (int row = route.rows.begin; row < route.rows.end; ++row) route.terms.push_back(rows[row]);
    routes_.push_back(std::move(route));
  }
}

}  // namespace vlasta::inline codelets
