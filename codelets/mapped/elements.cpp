#include <algorithm>
#include <cmath>

#include "codelets/mapped/elements.hpp"

namespace vlasta::inline codelets {

namespace {

/// What multiplies each product of derivatives in the weak form.
struct WeakTerms {
  double radial = 0;
  double mixed = 0;
  double poloidal = 0;
  double plain = 0;
};

/// Calls `visit(place, weight, terms)` for each ring of Gauss points.
template <class Visit>
void for_each_gauss_ring(const MappedProblem& problem, const Visit& visit) {
  const PolarGrid& grid = problem.map.grid();
  std::vector<double> angles;
  for (int cell = 0; cell < grid.angles; ++cell) {
    for (const double fraction : gauss_places)
      angles.push_back((cell + fraction) * grid.angle_step());
  }
  std::vector<WeakTerms> terms(angles.size());
  for (int ring = 0; ring < 4 * (grid.radii - 1); ++ring) {
    const double place = (ring >> 2) + gauss_places[ring % 4];
    const double r = grid.radius(place);
    const MappedProblem::Medium medium = problem.medium(r, angles);
    for (std::size_t point = 0;
         const MapSlopes& at : problem.map.slopes_round(place, gauss_places)) {
      const double stretch = std::abs(at.stretch());
      const double scale = medium.alpha[point] / stretch;
      terms[point] = {scale * r * (at.x_arc * at.x_arc + at.y_arc * at.y_arc),
                      -scale * (at.x_r * at.x_arc + at.y_r * at.y_arc),
                      scale / r * (at.x_r * at.x_r + at.y_r * at.y_r),
                      medium.beta[point] * r * stretch};
      ++point;
    }
    visit(place, gauss_weights[ring % 4] * grid.spacing, terms);
  }
}

/// The integrals round one ring of Gauss points, for each pair of B-splines in theta. There is one
/// for each choice of the two functions' derivatives along r.
class RingIntegrals {
 public:
  static constexpr int width = 2 * RingLayout::reach + 1;

  explicit RingIntegrals(const DiscSplines& splines)
      : angles_(splines.grid().angles), values_(4L * width * angles_) {
    for (int point = 0; point < 4; ++point) {
      bases_[point] = splines.poloidal(gauss_places[point]);
      weights_[point] = gauss_weights[point] * splines.grid().angle_step();
    }
  }

  /// The first has `slopes` % 2 derivatives, and the one that lies `on` from it `slopes` / 2.
  double* of(int slopes, int on) {
    return &values_[1L * (slopes * width + on + RingLayout::reach) * angles_];
  }

  void integrate(const std::vector<WeakTerms>& terms) {
    std::ranges::fill(values_, 0);
    for (int cell = 0; cell < angles_; ++cell) {
      double sums[4][4][4] = {};
      for (int point = 0; point < 4; ++point) {
        const WeakTerms& at = terms[4 * cell + point];
        const auto& [first, value, slope] = bases_[point];
        for (int own = 0; own < 4; ++own) {
          const double own_value = weights_[point] * value[own];
          const double own_slope = weights_[point] * slope[own];
          for (int other = 0; other < 4; ++other) {
            sums[0][own][other] +=
                at.poloidal * own_slope * slope[other] + at.plain * own_value * value[other];
            sums[1][own][other] += at.mixed * own_value * slope[other];
            sums[2][own][other] += at.mixed * own_slope * value[other];
            sums[3][own][other] += at.radial * own_value * value[other];
          }
        }
      }
      for (int own = 0; own < 4; ++own) {
        const int row = wrap(cell - 1 + own, angles_);
        for (int entry = 0; entry < 16; ++entry)
          of(entry / 4, entry % 4 - own)[row] += sums[entry / 4][own][entry % 4];
      }
    }
  }

 private:
  int angles_;
  std::vector<double> values_;
  std::array<CubicBasis, 4> bases_;
  std::array<double, 4> weights_{};
};

}  // namespace

SpectralBounds bound_spectrum(const MappedProblem& problem) {
  const PolarGrid& grid = problem.map.grid();
  SpectralBounds bounds;
  double least_stiffness = HUGE_VAL;
  // For each ring, the least, the mean and the largest of beta's term over r.
  std::vector<std::array<double, 3>> masses;
  for_each_gauss_ring(problem, [&](double place, double, const std::vector<WeakTerms>& terms) {
    WeakTerms mean;
    for (std::size_t point = 0; const WeakTerms& at : terms) {
      const double weight = gauss_weights[point++ % 4] / grid.angles;
      mean = {mean.radial + weight * at.radial, 0, mean.poloidal + weight * at.poloidal,
              mean.plain + weight * at.plain};
    }
    for (const WeakTerms& at : terms) {
      const double radial = at.radial / mean.radial;
      const double poloidal = at.poloidal / mean.poloidal;
      const double spread = std::sqrt((radial - poloidal) * (radial - poloidal) / 4 +
                                      at.mixed / mean.radial * (at.mixed / mean.poloidal));
      bounds = {std::min(bounds.low, (radial + poloidal) / 2 - spread),
                std::max(bounds.high, (radial + poloidal) / 2 + spread)};
    }
    const double r = grid.radius(place);
    const auto [least, most] = std::ranges::minmax(terms, {}, &WeakTerms::plain);
    masses.push_back({least.plain / r, mean.plain / r, most.plain / r});
    least_stiffness = std::min(least_stiffness, mean.radial / r);
  });
  // By Poincaré's inequality, the derivatives outweigh so much of beta's term.
  const double floor = 5.78 * least_stiffness / std::pow(grid.radius(grid.radii - 1), 2);
  const SpectralBounds of_slopes = bounds;
  for (const auto& [least, mean, most] : masses) {
    bounds = {std::min(bounds.low, (of_slopes.low * floor + least) / (floor + mean)),
              std::max(bounds.high, (of_slopes.high * floor + most) / (floor + mean))};
  }
  // The iteration diverges beyond the upper one.
  return {bounds.low, bounds.high + 0.01 * (bounds.high - bounds.low)};
}

void assemble(const MappedProblem& problem, const RingLayout& layout, double* matrix) {
  constexpr int reach = RingLayout::reach;
  const int angles = layout.grid.angles;
  RingIntegrals integrals(problem.map);
  for_each_gauss_ring(
      problem, [&](double place, double weight, const std::vector<WeakTerms>& terms) {
        integrals.integrate(terms);
        const auto [first, value, slope] = problem.map.radial(place);
        for (int own = 0; own < 4; ++own) {
          for (int other = own; other < 4 && first + other < layout.rings; ++other) {
            const double shares[]{value[own] * value[other], slope[own] * value[other],
                                  value[own] * slope[other], slope[own] * slope[other]};
            for (int on = other == own ? 0 : -reach; on <= reach; ++on) {
              double* entries = matrix + layout.diagonal_at(first + own, other - own, on);
              const double* of[]{integrals.of(0, on), integrals.of(1, on), integrals.of(2, on),
                                 integrals.of(3, on)};
              for (int row = 0; row < angles; ++row)
                entries[row] += weight * (shares[0] * of[0][row] + shares[1] * of[1][row] +
                                          shares[2] * of[2][row] + shares[3] * of[3][row]);
            }
          }
        }
      });
  for (int line = 0; line < layout.rings * RingLayout::diagonals; ++line) {
    for (int row = 0; row < angles; ++row)
      layout.copy_round(matrix + layout.diagonal_at(0, 0, line), row);
  }
}

}  // namespace vlasta::inline codelets
