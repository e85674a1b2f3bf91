#pragma once

#include "codelets/common/lanes.hpp"
#include "codelets/slab/grid.hpp"

// The slab's lighter work, as for_each bodies.
namespace vlasta::inline codelets {

/// Solves quasi-neutrality for a block of waves. Rows are z, and columns the block's doubles.
struct SolveNeutrality {
  SlabGrid grid;
  int first_column;
  std::int64_t stride;
  const double* tables;
  const double* density;
  double* field;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t z, std::int64_t column) const {
    const double* response = tables + grid.response_at() + first_column + column;
    const std::int64_t at = z * stride + column;
    const std::int64_t part = grid.z_points * stride;
    const auto line = [&](int node) { return fetch<Value>(density + node * stride + column); };
    Value slope[1];
    grid.differentiate(tables, static_cast<int>(z), line, slope);
    Value phi = fetch<Value>(response) * fetch<Value>(density + at);
    if (first_column + column < 2 * grid.plane.row_waves()) {
      Value sum{};
      for (int node = 0; node < grid.z_points; ++node) sum += line(node);
      phi += fetch<Value>(tables + grid.zonal_at() + first_column + column) * sum /
             static_cast<double>(grid.z_points);
    }
    put(field + slab_phi * part + at, phi);
    put(field + slab_dz_phi * part + at, fetch<Value>(response) * slope[0]);
    for (int lane = 0; lane < static_cast<int>(sizeof(Value) / sizeof(double)); ++lane) {
      const int own = first_column + static_cast<int>(column) + lane;
      const double ky = grid.plane.lowest_ky * grid.plane.mode_y(own / 2);
      field[slab_dy_phi * part + at + lane] =
          (own % 2 == 0 ? -ky : ky) * response[lane] * density[(at + lane) ^ 1];
    }
  }
};

/// For each wave, sums over z of ∫ |g|² / F, of |φ|², of φ times the density, and of the heat times
/// the flow along x.
struct WaveSums {
  double entropy;
  double phi_squared;
  double phi_density;
  double heat_flux;
};

/// Columns are waves. The strips hold all blocks, and their items are the rows of each.
struct SumAlongZ {
  int z_points;
  Strip moments;
  Strip field;
  WaveSums* sums;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t wave) const {
    const std::int64_t step = field.item_step / 2;
    const Amplitude* of_moments = amplitudes(moments.at(2 * static_cast<int>(wave)));
    const Amplitude* of_field = amplitudes(field.at(2 * static_cast<int>(wave)));
    WaveSums own{};
    for (int z = 0; z < z_points; ++z) {
      const Amplitude square = of_moments[(slab_square * z_points + z) * step];
      const Amplitude density = of_moments[(slab_density * z_points + z) * step];
      const Amplitude heat = of_moments[(slab_heat * z_points + z) * step];
      const Amplitude phi = of_field[(slab_phi * z_points + z) * step];
      const Amplitude dy_phi = of_field[(slab_dy_phi * z_points + z) * step];
      own.entropy += square.real + square.imag;
      own.phi_squared += phi.real * phi.real + phi.imag * phi.imag;
      own.phi_density += phi.real * density.real + phi.imag * density.imag;
      own.heat_flux -= heat.real * dy_phi.real + heat.imag * dy_phi.imag;
    }
    sums[wave] = own;
  }
};

/// Copies φ along z for some modes. Rows are the modes, whose x and y are listed, and columns z.
struct PickModes {
  WavePlane plane;
  int z_points;
  Strip field;
  const double* modes;
  double* lines;

  VLASTA_FORMULA void operator()(std::int64_t mode, std::int64_t z) const {
    const int x = static_cast<int>(modes[2 * mode]);
    const int y = static_cast<int>(modes[2 * mode + 1]);
    amplitudes(lines)[mode * z_points + z] =
        plane.holds(x, y) ? ModeInPlanes(plane, field, x, y)[static_cast<int>(z)] : Amplitude{};
  }
};

/// Lays planes out as real transforms take them: all y, by x from 0 to half the points. Rows are
/// the planes.
struct UnfoldWaves {
  WavePlane plane;
  int x_points;
  int y_points;
  Strip planes;
  int first_plane;
  double* spectra;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int width = x_points / 2 + 1;
    const int x = static_cast<int>(column) % width;
    const int y = mode_at(static_cast<int>(column) / width, y_points);
    amplitudes(spectra)[row * width * y_points + column] =
        plane.holds(x, y) ? ModeInPlanes(plane, planes, x, y)[first_plane + static_cast<int>(row)]
                          : Amplitude{};
  }
};

/// Turns planes of h into rows of g.
struct WeighByMaxwellian {
  const double* h;
  std::int64_t points;
  const VelocityNode* nodes;
  double* g;
  std::int64_t stride;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    g[row * stride + column] = nodes[row].maxwellian * h[row * points + column];
  }
};

}  // namespace vlasta::inline codelets
