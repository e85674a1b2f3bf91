#pragma once

#include "codelets/common/scratch.hpp"
#include "codelets/polar_field/kernel.hpp"
#include "codelets/reduction/sum.hpp"

namespace vlasta {

template <class Device>
void PolarFieldKernel::gyroaverage(Device& device, const double* tables, int slab, int ring,
                                   double* spectrum) const {
  if (problem_.rings[ring].mu == 0) return;
  const int radii = problem_.grid.radii;
  const int columns = spectrum_columns(problem_.grid);
  const double* factors = tables + at_.gyroaverages[ring];
  for_each(device, slabs_[slab].size(), columns,
           SolveRadial{radii, columns, tables + at_.areas, factors, factors, columns,
                       std::int64_t{radii} * columns, spectrum, spectrum});
}

template <class Device>
void PolarFieldKernel::transform_charge(Device& device, const double* tables, int slab,
                                        const std::vector<const double*>& densities,
                                        double* spectrum) const {
  const PolarGrid& grid = problem_.grid;
  const ByAngle order = order_of(slab);
  Scratch scratch(device.scratch);
  double* charge = scratch.take(grid.angles * order.pitch);
  double* of_ring = scratch.take(spectrum_size(slab));
  for (int ring = 0; ring < std::ssize(densities); ++ring) {
    for_each(device, order.layers * grid.angles, grid.radii,
             GatherCharge{order, densities[ring], tables + at_.equilibria[ring],
                          problem_.rings[ring].weight / grid.angles / problem_.layers, charge});
    double* target = ring == 0 ? spectrum : of_ring;
    in_theta_.at(order.layers).forward.run(device, charge, target);
    gyroaverage(device, tables, slab, ring, target);
    if (ring > 0) add_in_order(device, {spectrum, of_ring}, {}, {spectrum, spectrum_size(slab)});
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
  for (std::size_t slab = 0; slab < slabs_.size(); ++slab) {
    for_each(device, slabs_[slab].size() * radii, columns,
             CopyRings{radii, spectra[slab] + skipped, std::int64_t{radii} * all_columns,
                       all_columns, charge + slabs_[slab].begin * step, step, columns});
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
void PolarFieldKernel::collect(Device& device, int slab, int part,
                               const std::vector<const double*>& waves, double* spectrum) const {
  const int radii = problem_.grid.radii;
  const int all_columns = spectrum_columns(problem_.grid);
  for (int block = 0; block < std::ssize(waves); ++block) {
    const int columns = 2 * waves_[block].size();
    const std::int64_t step = layer_step(block);
    for_each(device, slabs_[slab].size() * radii, columns,
             CopyRings{radii, waves[block] + (part * problem_.layers + slabs_[slab].begin) * step,
                       step, columns, spectrum + 2L * waves_[block].begin,
                       std::int64_t{radii} * all_columns, all_columns});
  }
}

template <class Device>
void PolarFieldKernel::make_flow(Device& device, const double* tables, int slab, int ring,
                                 bool along_z, const std::vector<const double*>& waves,
                                 double* flow) const {
  const PolarGrid& grid = problem_.grid;
  const ByAngle order = order_of(slab);
  const int columns = spectrum_columns(grid);
  Scratch scratch(device.scratch);
  double* spectrum = scratch.take(spectrum_size(slab));
  double* turned = scratch.take(spectrum_size(slab));
  const auto values_of = [&](double* transformed) {
    double* values = scratch.take(grid.angles * order.pitch);
    in_theta_.at(order.layers).backward.run(device, transformed, values);
    return values;
  };
  const auto gyroaveraged = [&](int part) {
    collect(device, slab, part, waves, spectrum);
    gyroaverage(device, tables, slab, ring, spectrum);
    return spectrum;
  };
  for_each(device, order.layers * grid.radii, columns / 2,
           Differentiate{tables + at_.along_theta, false, columns, gyroaveraged(0), turned});
  for_each(device, order.layers * grid.angles, grid.radii,
           MakeFlow{order, tables + at_.slopes, values_of(spectrum), values_of(turned),
                    along_z ? values_of(gyroaveraged(1)) : nullptr, flow});
}

template <class Device>
void PolarFieldKernel::make_potential(Device& device, int slab,
                                      const std::vector<const double*>& waves,
                                      double* potential) const {
  const PolarGrid& grid = problem_.grid;
  const ByAngle order = order_of(slab);
  Scratch scratch(device.scratch);
  double* spectrum = scratch.take(spectrum_size(slab));
  double* values = scratch.take(grid.angles * order.pitch);
  collect(device, slab, 0, waves, spectrum);
  in_theta_.at(order.layers).backward.run(device, spectrum, values);
  for_each(device, order.layers * grid.angles, grid.radii,
           CopyRings{grid.angles, values, grid.radii, static_cast<int>(order.pitch), potential,
                     grid.plane(), grid.radii});
}

}  // namespace vlasta
