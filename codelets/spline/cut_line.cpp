#include "codelets/spline/cut_line.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "codelets/spline/rounded_factors.hpp"
#include "codelets/spline/solve.hpp"

namespace vlasta::inline codelets {
namespace {

/// Long enough for the factors to settle, and for any response to die out.
constexpr int long_line = 256;

template <int Bands, class Real>
struct Responses {
  SplineRowOf<Real> row;
  double factors[Bands];
  /// For each entry of the recurrence's state, its results in order, from that state on through
  /// zeros.
  std::array<double, long_line> to_state[Bands] = {};
  /// For each, the coefficients that those results give.
  std::array<double, long_line> coefficients[Bands] = {};

  Responses() {
    std::vector<double> tables;
    SplineFactors spline = factorise_spline(Bands, long_line, false, tables);
    spline = round_factors(precision_of<Real>, spline, tables, 0);
    spline.tables = tables.data();
    row = spline.rows<Real>()[spline.steady.begin];
    std::copy_n(row.lower, Bands, factors);
    for (int band = 0; band < Bands; ++band) {
      SplineRecurrence<Bands, double> elimination;
      SplineRecurrence<Bands, double> substitution;
      elimination.recent[band] = to_state[band][Bands - 1 - band] = 1;
      for (int node = Bands; node < long_line; ++node)
        to_state[band][node] = elimination.advance(0, factors);
      for (int node = long_line - 1; node >= Bands; --node)
        coefficients[band][node] = substitution.advance(to_state[band][node], factors);
    }
  }
};

}  // namespace

template <int Bands, class Real>
CutLine<Bands, Real>::CutLine(int points, bool is_periodic)
    : pieces(divide_up(points, piece_nodes)),
      last_nodes(is_periodic ? points - (pieces - 1) * piece_nodes : piece_nodes),
      periodic(is_periodic) {
  static const Responses<Bands, Real> responses;
  row = responses.row;
  for (int band = 0; band < Bands; ++band) {
    const auto& results = responses.to_state[band];
    for (int back = 0; back <= Bands; ++back) {
      decay[0][back][band] = static_cast<Real>(results[Bands - 1 + piece_nodes - back]);
      decay[1][back][band] = static_cast<Real>(results[Bands - 1 + last_nodes - back]);
    }
    for (int ahead = 0; ahead < Bands; ++ahead)
      closure[ahead][band] = static_cast<Real>(responses.coefficients[band][Bands + ahead]);
    tail[band] = static_cast<Real>(std::accumulate(results.begin() + Bands, results.end(), 0.0));
  }
  // The fewest nodes lie in a run of pieces that starts with the last.
  for (int nodes = 0; nodes < reach; ++depth) nodes += nodes_in((pieces - 1 + depth) % pieces);
  wrapped_depth = depth % pieces;
}

template struct CutLine<1, double>;
template struct CutLine<2, double>;
template struct CutLine<1, float>;
template struct CutLine<2, float>;

}  // namespace vlasta::inline codelets
