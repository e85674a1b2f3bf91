#pragma once

#include "codelets/common/lanes.hpp"
#include "codelets/flux_tube/grid.hpp"

// The flux tube's lighter work, as for_each bodies.
namespace vlasta::inline codelets {

/// Solves quasi-neutrality and Ampère's law for a block of waves. Rows are z, and columns the
/// block's doubles.
struct SolveFields {
  TubeGrid grid;
  int first_column;
  std::int64_t stride;
  const double* tables;
  const double* sources;
  double* field;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t z, std::int64_t column) const {
    const auto factor = [&](const PlaneTable& table, std::int64_t node) {
      return fetch<Value>(tables + table.at(grid.table_z(static_cast<int>(node))) + first_column +
                          column);
    };
    const auto source = [&](std::int64_t row) {
      return fetch<Value>(sources + row * stride + column);
    };
    Value charge = source(z);
    if (first_column + column < 2 * grid.plane.row_waves()) {
      for (int node = 0; node < grid.z_points; ++node)
        charge += factor(grid.zonal, node) * source(node);
    }
    put(field + z * stride + column, factor(grid.response, z) * charge);
    if (grid.potentials > 1)
      put(field + (grid.z_points + z) * stride + column,
          factor(grid.ampere, z) * source(grid.z_points + z));
  }
};

/// Means along z, for one wave.
struct FieldSums {
  Amplitude phi;
  Amplitude overlap;  ///< Of φ with the conjugate of that which was recorded last.
  double phi_squared;
  double magnetic;  ///< k⊥² |A|²
};

/// The same of a species' TubeMoments.
struct SpeciesSums {
  double square;
  double loss;
  double phi_density;
  double parallel_flow;  ///< A times the flow.
  /// For φ and for A: its rate of change along y, times the density or the flow,
  double particles[2];
  double heat[2];  ///< and times the heat or its flow.
};

/// Columns are waves. Row 0 takes the field, and each further row a species. The strips hold all
/// blocks, and their items are the rows of each.
struct SumAlongZ {
  TubeGrid grid;
  const double* tables;
  Strip moments;
  Strip field;
  double* last_phi;
  FieldSums* of_field;
  SpeciesSums* of_species;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int wave = static_cast<int>(column);
    row == 0 ? sum_field(wave) : sum_species(static_cast<int>(row) - 1, wave);
  }

 private:
  static VLASTA_FORMULA double dot(const Amplitude& left, const Amplitude& right) {
    return left.real * right.real + left.imag * right.imag;
  }
  static VLASTA_FORMULA double cross(const Amplitude& left, const Amplitude& right) {
    return left.real * right.imag - left.imag * right.real;
  }
  VLASTA_FORMULA Amplitude potential(const Amplitude* first, int index, int z) const {
    return index < grid.potentials ? first[(index * grid.z_points + z) * (field.item_step / 2)]
                                   : Amplitude{};
  }

  VLASTA_FORMULA void sum_field(int wave) const {
    const Amplitude* __restrict first = amplitudes(field.at(2 * wave));
    Amplitude* __restrict last = amplitudes(last_phi) + wave;
    FieldSums own{};
    for (int z = 0; z < grid.z_points; ++z, last += grid.plane.waves()) {
      const double volume = tables[grid.volumes_at + z];
      const Amplitude phi = potential(first, 0, z);
      const Amplitude parallel = potential(first, 1, z);
      own.phi += volume * phi;
      own.overlap += volume * Amplitude{dot(*last, phi), cross(*last, phi)};
      own.phi_squared += volume * dot(phi, phi);
      own.magnetic +=
          volume * tables[grid.k_squared.at(grid.table_z(z)) + 2 * wave] * dot(parallel, parallel);
      *last = phi;
    }
    of_field[wave] = own;
  }

  VLASTA_FORMULA void sum_species(int species, int wave) const {
    const Amplitude* first = amplitudes(field.at(2 * wave));
    const Amplitude* first_moment = amplitudes(moments.at(2 * wave));
    const double ky = tables[grid.ky.at() + 2 * wave];
    SpeciesSums own{};
    for (int z = 0; z < grid.z_points; ++z) {
      const auto moment = [&](int index) {
        return tables[grid.volumes_at + z] *
               first_moment[((species * tube_moments + index) * grid.z_points + z) *
                            (field.item_step / 2)];
      };
      const Amplitude phi = potential(first, 0, z);
      const Amplitude parallel = potential(first, 1, z);
      own.square += dot(moment(tube_square), {1, 1});
      own.loss += dot(moment(tube_loss), {1, 1});
      own.phi_density += dot(phi, moment(tube_density));
      own.parallel_flow += dot(parallel, moment(tube_flow));
      own.particles[0] += ky * cross(phi, moment(tube_density));
      own.particles[1] += ky * cross(parallel, moment(tube_flow));
      own.heat[0] += ky * cross(phi, moment(tube_heat));
      own.heat[1] += ky * cross(parallel, moment(tube_heat_flow));
    }
    of_species[species * grid.plane.waves() + wave] = own;
  }
};

/// Multiplies a tile by a factor for each ky. Rows are its planes.
template <class Real>
struct ScaleRows {
  int row_size;
  int first_column;
  std::int64_t stride;
  const double* factors;
  Real* g;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    g[row * stride + column] *=
        static_cast<Real>(factors[(first_column + static_cast<int>(column)) / row_size]);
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
        plane.holds(x, y) ? ModeInPlanes<double>(plane, field, x, y)[static_cast<int>(z)]
                          : Amplitude{};
  }
};

/// Lays planes out as real transforms take them: all y, by x from 0 to half the points. Rows are
/// the planes.
template <class Real>
struct UnfoldWaves {
  WavePlane plane;
  int x_points;
  int y_points;
  StripOf<Real> planes;
  int first_plane;
  double* spectra;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int width = x_points / 2 + 1;
    const int x = static_cast<int>(column) % width;
    const int y = mode_at(static_cast<int>(column) / width, y_points);
    amplitudes(spectra)[row * width * y_points + column] =
        plane.holds(x, y)
            ? ModeInPlanes<Real>(plane, planes, x, y)[first_plane + static_cast<int>(row)]
                  .template as<double>()
            : Amplitude{};
  }
};

/// Turns planes of g / F into rows of g.
template <class Real>
struct WeighByMaxwellian {
  const double* planes;
  std::int64_t points;
  const double* maxwellian;
  Real* g;
  std::int64_t stride;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    g[row * stride + column] = static_cast<Real>(maxwellian[row] * planes[row * points + column]);
  }
};

}  // namespace vlasta::inline codelets
