#pragma once

#include "codelets/common/read_back.hpp"
#include "codelets/fft/anderson.hpp"
#include "codelets/fft/boltzmann_steps.hpp"
#include "codelets/fft/irregular_poisson.hpp"
#include "codelets/fft/poisson.hpp"

namespace vlasta::inline codelets {

/// Solves −Δφ = ρ − n₀ exp(φ/T) by iterating a screened linear solver, a PoissonKernel or an
/// IrregularPoisson. It waits for its device in each iteration, to see how far it has come.
template <class Kernel>
struct SolveBoltzmann {
  static constexpr const char* name = "fft_boltzmann";
  const Kernel& kernel;
  const Multigrid& multigrid;
  BoltzmannArrays outline;
  int dimensions = 0;
  double given_density = 0;
  double area_of_row = 0;
  std::vector<double> weights;
  std::array<double, 2> wall_potentials{};

  double bytes() const { return 2000.0 * static_cast<double>(outline.points); }

  /// `grid` has the volumes, and the tables of the multigrid. `field` holds the potential to start
  /// from, and gets none that is finite if the iteration fails.
  template <class Device>
  void run(Device& device, Many<In> densities, Many<In> walls, In tables, In grid, InOut work,
           InOut field, Out sums) const {
    BoltzmannArrays arrays = outline;
    Multigrid cycle = multigrid;
    arrays.volumes = cycle.tables = grid.data();
    cycle.work = work.last(cycle.work_size()).data();
    arrays.work = work.data();
    const auto points = static_cast<int>(arrays.points);
    const double* potential = field.data() + dimensions * arrays.points;
    const auto solve_screened = [&](double factor) {
      const std::vector<const double*> source{arrays.source()};
      if constexpr (std::is_same_v<Kernel, PoissonKernel>) {
        kernel.solve(device, source, {&factor, 1}, tables.data(), field.data());
      } else {
        kernel.solve(device, source, {factor},
                     {walls.size() > 0 ? walls[0].data() : nullptr, wall_potentials}, tables.data(),
                     field.data());
      }
    };
    add_in_order(device, addresses_of(densities), weights, {arrays.charge(), 1UL * points});
    for_each_team(device, 1, points, StartBoltzmann{arrays, given_density, potential});
    const bool has_converged = iterate(device, arrays, cycle, potential, solve_screened);
    for_each_team(device, 1, points,
                  FinishBoltzmann{arrays, area_of_row, field.data(), sums.data()});
    if (!has_converged || arrays.is_periodic) solve_screened(has_converged ? 1 : NAN);
  }

 private:
  /// It first takes the exponential as it comes, which is quickest for an even density. Once that
  /// is slow it goes on by Newton's method, and solves each linear problem roughly.
  template <class Device, class Solve>
  static bool iterate(Device& device, const BoltzmannArrays& arrays, const Multigrid& cycle,
                      const double* potential, const Solve& solve_screened) {
    constexpr int most_iterations = 2000;
    constexpr int most_linear_iterations = 40;
    const auto points = static_cast<int>(arrays.points);
    Anderson anderson(BoltzmannArrays::depth);
    bool is_newton = false;
    double last = INFINITY;
    for (int iteration = 0, age = 0; iteration < most_iterations; ++iteration) {
      if (is_newton && age == 0) anderson.forget();
      for_each(device, 1, points, MakeScreenedSource{arrays, age == 0});
      solve_screened(1);
      const int slot = anderson.slot();
      for_each(device, 1, points, KeepResidual{arrays, slot, potential});
      if (is_newton) for_each_team(device, 1, points, SharpenResidual{arrays, cycle, slot});
      std::vector<double> sums(2 + anderson.count());
      for_each_team(device, static_cast<int>(sums.size()), points,
                    MeasureResidual{arrays, slot, potential});
      read_back(device, arrays.scalars() + BoltzmannArrays::misfit_squared, sums);

      const double misfit =
          std::sqrt(sums[0] / (sums[1] + points * arrays.temperature * arrays.temperature));
      if (!std::isfinite(misfit)) return false;
      // Rounding may set a floor above the aim.
      if (age == 0 && (misfit < 1e-14 || (misfit < 1e-12 && misfit > last / 1.1))) return true;

      const std::vector<double> shares = anderson.weights_after(std::span(sums).subspan(2));
      std::vector<const double*> iterates(shares.size());
      for (int other = 0; other < std::ssize(shares); ++other)
        iterates[other] = arrays.improved(other);
      add_in_order(device, iterates, shares, {arrays.guess(), 1UL * points});
      const bool is_solved = !is_newton || anderson.gain() > 1e4 || misfit < 5e-15;
      if (age == 0) is_newton = misfit > std::exchange(last, misfit) / 4 || is_newton;
      age = is_solved ? 0 : (age + 1) % most_linear_iterations;
    }
    return false;
  }
};

}  // namespace vlasta::inline codelets
