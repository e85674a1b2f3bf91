#pragma once

#include <vector>

#include "codelets/halo/mix.hpp"
#include "codelets/interpolation/scheme.hpp"
#include "codelets/spline/swept_axis.hpp"

namespace vlasta::inline codelets {

/// What one rank gives to one halo of another: some of that halo's rows, made of its own.
struct HaloRoute {
  int from = 0;
  int to = 0;
  bool upper = false;
  Range rows;
  /// For each of those rows; source rows count from the start of the giver's subdomain.
  std::vector<std::vector<RowMix::Term>> terms;
};

/// The halos of an axis that is cut into one subdomain a rank, wide enough for feet less than
/// `cells` away. A subdomain between its halos is an open line. For a spline, the outermost rows of
/// a halo also stand in for all that lies beyond them, weighted as its effect decays, so that the
/// coefficients are those of the whole line to rounding.
class HaloRoutes {
 public:
  HaloRoutes(std::vector<Range> subdomains, bool periodic, Interpolation scheme, int cells);

  /// The least power of two that serves for feet up to `farthest` cells away.
  static int cells_for(double farthest, int points);

  /// The subdomain of `rank` with its halos, as a sweep sees it.
  SweptAxis axis_of(int rank) const;
  const std::vector<HaloRoute>& routes() const { return routes_; }

 private:
  Range extent_of(int rank) const;
  void add_routes(int rank, bool upper);

  std::vector<Range> subdomains_;
  int points_ = 0;
  bool periodic_;
  int bands_;
  int width_;
  std::vector<HaloRoute> routes_;
};

}  // namespace vlasta::inline codelets
