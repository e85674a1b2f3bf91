#pragma once

#include <cmath>

#include "codelets/fft/multigrid.hpp"

namespace vlasta::inline codelets {

/// Electrons of the density n₀ exp(φ/T), and the arrays of an iteration that finds their φ.
struct BoltzmannArrays {
  /// How many iterations are remembered.
  static constexpr int depth = 16;
  /// Of `scalars`. The products of the latest residual with the remembered ones follow.
  enum Scalar { density_at_zero, misfit_squared, guess_squared, first_product };

  std::int64_t points;
  int row_length;
  double temperature;
  double screening;
  bool is_periodic;
  const double* volumes = nullptr;  ///< Of the points.
  double* work = nullptr;

  static std::size_t size_for(std::size_t points) {
    return (5 + 2 * depth) * points + first_product + depth;
  }

  VLASTA_FORMULA double* charge() const { return work; }  ///< Of all else.
  VLASTA_FORMULA double* guess() const { return work + points; }
  /// The potential about which the density is taken as linear, and the density there.
  VLASTA_FORMULA double* anchor() const { return work + 2 * points; }
  VLASTA_FORMULA double* density() const { return work + 3 * points; }
  VLASTA_FORMULA double* source() const { return work + 4 * points; }
  VLASTA_FORMULA double* residual(int slot) const { return work + (5 + slot) * points; }
  VLASTA_FORMULA double* improved(int slot) const { return residual(depth + slot); }
  VLASTA_FORMULA double* scalars() const { return improved(depth); }

  /// Over all points, for a whole team.
  template <class Team, class Term>
  VLASTA_FORMULA double sum(Team& team, const Term& term) const {
    double own = 0;
    for (std::int64_t at = team.member(); at < points; at += team.size()) own += term(at);
    return team.sum(own);
  }
  template <class Team, class Term>
  VLASTA_FORMULA double integral(Team& team, const Term& term) const {
    return sum(team, [&](std::int64_t at) { return volumes[at] * term(at); });
  }
};

/// The first guess is an earlier potential. A periodic box takes its mean charge for n₀, and adds
/// the constant to φ that makes it neutral.
struct StartBoltzmann {
  BoltzmannArrays arrays;
  double given_density;
  const double* earlier;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int /*index*/) const {
    double density = given_density;
    double offset = 0;
    if (arrays.is_periodic) {
      const double volume = arrays.integral(team, [](std::int64_t) { return 1.0; });
      density = larger(
          arrays.integral(team, [&](std::int64_t at) { return arrays.charge()[at]; }) / volume,
          0.0);
      const double held = arrays.integral(
          team, [&](std::int64_t at) { return std::exp(earlier[at] / arrays.temperature); });
      offset = arrays.temperature * std::log(volume / held);
    }
    for (std::int64_t at = team.member(); at < arrays.points; at += team.size())
      arrays.guess()[at] = arrays.anchor()[at] = earlier[at] + offset;
    if (team.member() == 0) arrays.scalars()[BoltzmannArrays::density_at_zero] = density;
  }
};

/// Writes the right side of (κ² − Δ)φ = ρ − n + κ²φ.
struct MakeScreenedSource {
  BoltzmannArrays arrays;
  bool moves_anchor;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t at) const {
    double& guess = arrays.guess()[at];
    double& anchor = arrays.anchor()[at];
    double& density = arrays.density()[at];
    if (moves_anchor) {
      // The exponential would make far more of a step up than the line that chose it.
      if (const double rise = (guess - anchor) / arrays.temperature; rise > 0.1)
        guess = anchor + arrays.temperature * std::log1p(rise);
      anchor = guess;
      density =
          arrays.scalars()[BoltzmannArrays::density_at_zero] * std::exp(guess / arrays.temperature);
    }
    arrays.source()[at] = arrays.charge()[at] -
                          density * (1 + (guess - anchor) / arrays.temperature) +
                          arrays.screening * guess;
  }
};

struct KeepResidual {
  BoltzmannArrays arrays;
  int slot;
  const double* potential;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t at) const {
    arrays.residual(slot)[at] = potential[at] - arrays.guess()[at];
    arrays.improved(slot)[at] = potential[at];
  }
};

/// Makes up for the difference between κ² and the electrons' true screening at each point. That
/// copes with any contrast of the density, as beside a vacuum.
struct SharpenResidual {
  BoltzmannArrays arrays;
  Multigrid multigrid;
  int slot;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int /*index*/) const {
    for (std::int64_t at = team.member(); at < arrays.points; at += team.size()) {
      const double screening = arrays.density()[at] / arrays.temperature + 1e-14 * arrays.screening;
      multigrid.of(Multigrid::screening)[at] = screening;
      multigrid.of(Multigrid::right_side)[at] =
          (arrays.screening - screening) * arrays.residual(slot)[at];
    }
    team.sync();
    multigrid.cycle(team);
    for (std::int64_t at = team.member(); at < arrays.points; at += team.size()) {
      arrays.residual(slot)[at] += multigrid.of(Multigrid::solution)[at];
      arrays.improved(slot)[at] += multigrid.of(Multigrid::solution)[at];
    }
  }
};

/// One team for each of the scalars from `misfit_squared` on.
struct MeasureResidual {
  BoltzmannArrays arrays;
  int slot;
  const double* potential;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int index) const {
    const double* guess = arrays.guess();
    const double sum = arrays.sum(team, [&](std::int64_t at) {
      if (index >= 2) return arrays.residual(slot)[at] * arrays.residual(index - 2)[at];
      const double value = index == 0 ? potential[at] - guess[at] : guess[at];
      return value * value;
    });
    if (team.member() == 0) arrays.scalars()[BoltzmannArrays::misfit_squared + index] = sum;
  }
};

/// The electrons' free energy, and the charge that the field draws to each end of x.
enum BoltzmannSum { electron_energy, surface_charge, boltzmann_sum_count = surface_charge + 2 };

/// Writes each of those. For a periodic box it leaves a source that gives φ no mean.
struct FinishBoltzmann {
  BoltzmannArrays arrays;
  double area_of_row;
  const double* field;
  double* sums;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int /*index*/) const {
    const double density = arrays.scalars()[BoltzmannArrays::density_at_zero];
    const double energy = arrays.integral(team, [&](std::int64_t at) {
      const double level = arrays.guess()[at] / arrays.temperature;
      return arrays.temperature * (arrays.density()[at] * level - density * std::expm1(level));
    });
    if (team.member() == 0) sums[electron_energy] = energy;
    for (int side = 0; side < 2; ++side) {
      const double charge = arrays.sum(team, [&](std::int64_t at) {
        return at % arrays.row_length == side * (arrays.row_length - 1L) ? field[at] : 0;
      });
      if (team.member() == 0) sums[surface_charge + side] = (1 - 2 * side) * area_of_row * charge;
    }
    if (!arrays.is_periodic) return;
    const double mean = arrays.integral(team, [&](std::int64_t at) {
      return arrays.source()[at];
    }) / arrays.integral(team, [](std::int64_t) { return 1.0; });
    for (std::int64_t at = team.member(); at < arrays.points; at += team.size())
      arrays.source()[at] -= mean;
  }
};

}  // namespace vlasta::inline codelets
