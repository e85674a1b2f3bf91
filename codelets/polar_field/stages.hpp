#pragma once

#include "codelets/common/scratch.hpp"
#include "codelets/polar_field/kernel.hpp"
#include "codelets/polar_field/torus_field.hpp"
#include "codelets/reduction/sum.hpp"

namespace vlasta::inline codelets {

template <class Device>
void PolarFieldKernel::gyroaverage(Device& device, const double* tables, int z_block, int level,
                                   double* spectrum) const {
  if (problem_.mu_levels[level].mu == 0) return;
  const int radii = problem_.grid.radii;
  const int columns = spectrum_columns(problem_.grid);
  const double* factors = tables + at_.gyroaverages[level];
  for_each_line(device, z_blocks_[z_block].size(), columns, radii,
                SolveRadial{radii, columns, tables + at_.areas, factors, factors, 0, columns,
                            std::int64_t{radii} * columns, spectrum, spectrum});
}

template <class Device>
void PolarFieldKernel::transform_charge(Device& device, const double* tables, int z_block,
                                        Range rings, const std::vector<const double*>& densities,
                                        double* spectrum) const {
  const PolarGrid& grid = problem_.grid;
  const ByAngle order = order_of_charge(z_block, rings);
  const std::size_t columns = spectrum_columns(grid);
  const std::span own(spectrum + rings.begin * columns, order.transforms() * columns);
  Scratch scratch(device.scratch);
  double* charge = scratch.take(order.size());
  double* of_level = scratch.take(own.size());
  const int levels = static_cast<int>(problem_.mu_levels.size());
  const int row_blocks = static_cast<int>(densities.size()) / levels;
  for (int level = 0; level < levels; ++level) {
    for (int block = 0; block < row_blocks; ++block) {
      const Range lines = even_part(order.layers * grid.angles, row_blocks, block);
      for_each(
          device, lines.size(), rings.size(),
          GatherCharge{order, lines.begin,
                       densities[block * levels + level] +
                           problem_.density_part * grid.plane() * order.layers,
                       tables + at_.equilibria[level],
                       problem_.mu_levels[level].weight / grid.angles / problem_.layers, charge});
    }
    double* target = level == 0 ? own.data() : of_level;
    to_waves_.at(order.transforms()).run(device, charge, target);
    gyroaverage(device, tables, z_block, level, target);
    if (level > 0) add_in_order(device, {own.data(), of_level}, {}, own);
  }
  if (problem_.curvature > 0) divide_by_volume(device, order, charge, own.data());
}

template <class Device>
void PolarFieldKernel::divide_by_volume(Device& device, const ByAngle& order, double* charge,
                                        double* spectrum) const {
  to_charge_.at(order.transforms()).run(device, spectrum, charge);
  for_each(device, order.layers * order.grid.angles, order.rings.size(),
           DivideByVolume{order, problem_.curvature, charge});
  to_waves_.at(order.transforms()).run(device, charge, spectrum);
}

template <class Device>
void PolarFieldKernel::solve(Device& device, const double* tables, int block, bool along_z,
                             const std::vector<const double*>& spectra, double* waves, double* sums,
                             double* zonal, double dt) const {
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
  const SolveRadial radial{radii,
                           all_columns,
                           tables + at_.areas,
                           tables + at_.field,
                           tables + at_.zonal_field,
                           skipped,
                           columns,
                           step,
                           charge,
                           waves};
  for_each_line(device, layers, columns, radii, radial);
  if (problem_.curvature > 0 && block == 0) {
    // The mean over a surface holds a part of wave 1, which electrons then do not shield either.
    const ZonalPart part{problem_.grid, problem_.curvature, columns, waves};
    for_each(device, 1, radii, UnshieldZonalPart{part, tables + at_.zonal_coupling, charge});
    for_each_line(device, 1, 1, radii, radial);
    if (zonal != nullptr) for_each(device, 1, radii, TakeZonalPotential{part, zonal});
  }
  if (dt > 0) {
    for_each(device, std::int64_t{layers} * radii, columns,
             FilterTorusField{problem_.grid.angles, radii, layers,
                              2 * std::numbers::pi / problem_.length, waves_[block].begin, step,
                              columns, dt, tables + at_.twists, waves});
  }
  if (sums != nullptr)
    for_each_line(device, layers, columns, radii,
                  SumWaves{radii, columns, columns, step, tables + at_.areas, waves, charge, sums});
  if (along_z) {
    double* derivative = waves + layers * step;
    for_each(device, layers, radii * columns / 2,
             Differentiate{tables + at_.along_z, step, waves, derivative});
    transform(&Transforms::backward, derivative);
  }
  transform(&Transforms::backward, waves);
}

template <class Device>
const double* PolarFieldKernel::pairs_of(Device& device, const double* tables, int z_block,
                                         const ByAngle& order, int part, std::optional<int> level,
                                         const std::vector<const double*>& waves) const {
  const int angles = problem_.grid.angles;
  const int rings = order.rings.size();
  const int all_columns = spectrum_columns(problem_.grid);
  Scratch scratch(device.scratch);
  double* whole = scratch.take(2 * order.size());
  double* half = scratch.take(2 * order.size());
  const std::int64_t half_step = std::int64_t{rings} * all_columns;
  const auto pair = [&](Range own, const double* first, std::int64_t step) {
    for_each(device, order.transforms(), own.size(),
             PairWithSlope{angles, tables + at_.along_theta, own.begin, first, rings, step,
                           2L * own.size(), whole, suits_cpus_ ? order.ring_step : angles});
  };
  const bool averages = level && problem_.mu_levels[*level].mu != 0;
  for (int block = 0; block < std::ssize(waves); ++block) {
    const int columns = 2 * waves_[block].size();
    const std::int64_t step = layer_step(block);
    const double* first = waves[block] +
                          (part * problem_.layers + z_blocks_[z_block].begin) * step +
                          std::int64_t{order.rings.begin} * columns;
    if (averages) {
      for_each(device, order.transforms(), columns,
               CopyRings{rings, first, step, columns, half + 2L * waves_[block].begin, half_step,
                         all_columns});
    } else {
      pair(waves_[block], first, step);
    }
  }
  if (averages) {
    gyroaverage(device, tables, z_block, *level, half);
    pair({0, all_columns / 2}, half, half_step);
  }
  double* pairs = suits_cpus_ ? whole : half;
  to_pairs_.at(order.transforms()).run(device, whole, pairs);
  return pairs;
}

template <class Device>
void PolarFieldKernel::make_flow(Device& device, const double* tables, int z_block, Range rings,
                                 int level, bool along_z, const std::vector<const double*>& waves,
                                 double* flow) const {
  const ByAngle order = order_of_pairs(z_block, rings);
  const int lines = order.layers * order.grid.angles;
  for_each(device, lines, rings.size(),
           MakeFlow{order, rings.begin, tables + at_.slopes,
                    pairs_of(device, tables, z_block, order, 0, level, waves), flow});
  if (!along_z) return;
  for_each(device, lines, rings.size(),
           TakeRealPart{order, rings.begin, -1,
                        pairs_of(device, tables, z_block, order, 1, level, waves),
                        flow + std::int64_t{parallel_field} * lines * order.grid.radii});
}

template <class Device>
void PolarFieldKernel::make_potential(Device& device, const double* tables, int z_block,
                                      const std::vector<const double*>& waves,
                                      double* potential) const {
  for (const Range rings : rings_) {
    const ByAngle order = order_of_pairs(z_block, rings);
    for_each(device, order.layers * order.grid.angles, rings.size(),
             TakeRealPart{order, rings.begin, 1,
                          pairs_of(device, tables, z_block, order, 0, {}, waves), potential});
  }
}

}  // namespace vlasta::inline codelets
