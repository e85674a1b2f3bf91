#pragma once

#include "codelets/common/scratch.hpp"
#include "codelets/polar_field/kernel.hpp"
#include "codelets/reduction/sum.hpp"

namespace vlasta::inline codelets {

template <class Device>
void PolarFieldKernel::gyroaverage(Device& device, const double* tables, int z_block, int level,
                                   double* spectrum) const {
  if (problem_.mu_levels[level].mu == 0) return;
  const int radii = problem_.grid.radii;
  const int columns = spectrum_columns(problem_.grid);
  const double* factors = tables + at_.gyroaverages[level];
  for_each(device, z_blocks_[z_block].size(), columns,
           SolveRadial{radii, columns, tables + at_.areas, factors, factors, columns,
                       std::int64_t{radii} * columns, spectrum, spectrum});
}

template <class Device>
void PolarFieldKernel::transform_charge(Device& device, const double* tables, int z_block,
                                        const std::vector<const double*>& densities,
                                        double* spectrum) const {
  const PolarGrid& grid = problem_.grid;
  const ByAngle order = order_of(z_block);
  Scratch scratch(device.scratch);
  double* charge = scratch.take(grid.angles * order.pitch);
  double* of_level = scratch.take(spectrum_size(z_block));
  for (int level = 0; level < std::ssize(densities); ++level) {
    for_each(
        device, order.layers * grid.angles, grid.radii,
        GatherCharge{order, densities[level], tables + at_.equilibria[level],
                     problem_.mu_levels[level].weight / grid.angles / problem_.layers, charge});
    double* target = level == 0 ? spectrum : of_level;
    in_theta_.at(order.layers).forward.run(device, charge, target);
    gyroaverage(device, tables, z_block, level, target);
    if (level > 0)
      add_in_order(device, {spectrum, of_level}, {}, {spectrum, spectrum_size(z_block)});
  }
}

template <class Device>
void PolarFieldKernel::solve(Device& device, const double* tables, int block, bool along_z,
                             const std::vector<const double*>& spectra, double* waves,
                             double* sums) const {
  const int radii = problem_.grid.radii;
  const int layers = problem_.layers;
  const int all_columns = spectrum_columns(problem_.grid);
  const int columns = 2 * waves_[block].size();
  const int skipped = 2 * waves_[block].begin;
  const std::int64_t step = layer_step(block);
  const auto transform = [&](FftBatch Transforms::*way, double* values) {
    if (layers > 1) (in_z_.at(columns / 2).*way).run(device, values, values);
  };
  double* charge = Scratch(device.scratch).take(layers * step);
  for (std::size_t z_block = 0; z_block < z_blocks_.size(); ++z_block) {
    for_each(device, z_blocks_[z_block].size() * radii, columns,
             CopyRings{radii, spectra[z_block] + skipped, std::int64_t{radii} * all_columns,
                       all_columns, charge + z_blocks_[z_block].begin * step, step, columns});
  }
  transform(&Transforms::forward, charge);
  for_each(device, layers, columns,
           SolveRadial{radii, all_columns, tables + at_.areas, tables + at_.field + skipped,
                       tables + at_.zonal_field + skipped, columns, step, charge, waves});
  if (sums != nullptr)
    for_each(device, layers, columns,
             SumWaves{radii, columns, step, tables + at_.areas, waves, charge, sums});
  if (along_z) {
    double* derivative = waves + layers * step;
    for_each(device, layers, radii * columns / 2,
             Differentiate{tables + at_.along_z, true, step, waves, derivative});
    transform(&Transforms::backward, derivative);
  }
  transform(&Transforms::backward, waves);
}

template <class Device>
void PolarFieldKernel::collect(Device& device, int z_block, int part,
                               const std::vector<const double*>& waves, double* spectrum) const {
  const int radii = problem_.grid.radii;
  const int all_columns = spectrum_columns(problem_.grid);
  for (int block = 0; block < std::ssize(waves); ++block) {
    const int columns = 2 * waves_[block].size();
    const std::int64_t step = layer_step(block);
    for_each(
        device, z_blocks_[z_block].size() * radii, columns,
        CopyRings{radii, waves[block] + (part * problem_.layers + z_blocks_[z_block].begin) * step,
                  step, columns, spectrum + 2L * waves_[block].begin,
                  std::int64_t{radii} * all_columns, all_columns});
  }
}

template <class Device>
void PolarFieldKernel::make_flow(Device& device, const double* tables, int z_block, int level,
                                 bool along_z, const std::vector<const double*>& waves,
                                 double* flow) const {
  const PolarGrid& grid = problem_.grid;
  const ByAngle order = order_of(z_block);
  const int columns = spectrum_columns(grid);
  Scratch scratch(device.scratch);
  double* spectrum = scratch.take(spectrum_size(z_block));
  double* turned = scratch.take(spectrum_size(z_block));
  const auto values_of = [&](double* transformed) {
    double* values = scratch.take(grid.angles * order.pitch);
    in_theta_.at(order.layers).backward.run(device, transformed, values);
    return values;
  };
  const auto gyroaveraged = [&](int part) {
    collect(device, z_block, part, waves, spectrum);
    gyroaverage(device, tables, z_block, level, spectrum);
    return spectrum;
  };
  for_each(device, order.layers * grid.radii, columns / 2,
           Differentiate{tables + at_.along_theta, false, columns, gyroaveraged(0), turned});
  for_each(device, order.layers * grid.angles, grid.radii,
           MakeFlow{order, tables + at_.slopes, values_of(spectrum), values_of(turned),
                    along_z ? values_of(gyroaveraged(1)) : nullptr, flow});
}

template <class Device>
void PolarFieldKernel::make_potential(Device& device, int z_block,
                                      const std::vector<const double*>& waves,
                                      double* potential) const {
  const PolarGrid& grid = problem_.grid;
  const ByAngle order = order_of(z_block);
  Scratch scratch(device.scratch);
  double* spectrum = scratch.take(spectrum_size(z_block));
  double* values = scratch.take(grid.angles * order.pitch);
  collect(device, z_block, 0, waves, spectrum);
  in_theta_.at(order.layers).backward.run(device, spectrum, values);
  for_each(device, order.layers * grid.angles, grid.radii,
           CopyRings{grid.angles, values, grid.radii, static_cast<int>(order.pitch), potential,
                     grid.plane(), grid.radii});
}

}  // namespace vlasta::inline codelets
