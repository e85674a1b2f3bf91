#pragma once

#include <cmath>
#include <cstdint>

#include "codelets/common/teams.hpp"

// Poisson's equation along an irregular x, for one wave k of the other axes. Green's function
// exp(-k |x - s|) / 2k is summed from each side by a recurrence, and the boundaries then add two
// exponentials.
namespace vlasta::inline codelets {

struct FieldWall {
  bool floats = false;
  bool is_mirror = false;
};

/// The grid, and where the arrays and tables of a solve lie.
struct LinesAlongX {
  /// A cell's integrals come from the quintic through this many nodes.
  static constexpr int taps = 6;
  /// For each wave, arrays over the cells: the decay, the forward weights, and the backward ones.
  static constexpr int cell_entries = 1 + 2 * taps;

  int dimensions = 1;
  int points = 0;
  int waves = 1;
  int parts = 1;  ///< 2 if the lines are complex.
  bool periodic = false;
  double length = 0;
  double area = 1;
  FieldWall walls[2];

  const double* nodes = nullptr;
  const double* weights = nullptr;
  const double* wavenumbers = nullptr;  ///< For each wave: its size, then its gradient in y and z.
  const double* cell_table = nullptr;
  /// For each mode: its wave, its sign, and arrays over x of its real and imaginary weights.
  const double* mode_table = nullptr;

  VLASTA_FORMULA int cells() const { return periodic ? points : points - 1; }
  VLASTA_FORMULA int first_tap(int cell) const {
    const int first = cell - 2;
    return periodic ? first : (first < 0 ? 0 : (first + taps > points ? points - taps : first));
  }
  /// In the spectra of E and of the potential.
  VLASTA_FORMULA std::int64_t at(int wave, int array, int node) const {
    return ((std::int64_t{wave} * (dimensions + 1) + array) * points + node) * parts;
  }
};

/// Kept in the memory of the device, since its graph of a solve holds all arguments fixed.
struct HoldWalls {
  double potentials[2];
  double* held;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t side) const {
    held[side] = potentials[side];
  }
};

/// One team for each part of each wave.
struct SolveAlongX {
  LinesAlongX grid;
  const double* charge;
  const double* wall_charges;  ///< Null between periodic ends.
  const double* held_potentials;
  double* sums;  ///< Room for two arrays of `points + 1` a team.
  double* spectra;
  double* wall_potentials;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int line) const {
    const int wave = line / grid.parts;
    const int part = line % grid.parts;
    const int cells = grid.cells();
    double* below = sums + std::int64_t{line} * 2 * (grid.points + 1);
    double* above = below + grid.points + 1;
    const double all_below = sum_charge(team, wave, part, true, below);
    const double all_above = sum_charge(team, wave, part, false, above);
    if (team.member() == 0) below[0] = above[cells] = 0;
    team.sync();

    const double k = grid.wavenumbers[3L * wave];
    const Constants added = k > 0 ? exponentials(line, k, all_below, all_above)
                                  : straight_line(part, all_below, all_above);
    const double mean_charge = grid.periodic ? all_below / grid.length : 0;
    double integral = 0;
    for (int node = team.member(); node < grid.points; node += team.size()) {
      const double x = grid.nodes[node];
      double field = below[node] - mean_charge * x - added.high;
      double potential =
          added.low + x * (added.high - below[node] + 0.5 * mean_charge * x) - above[node];
      if (k > 0) {
        const double from_low = below[node] + added.low * std::exp(-k * x);
        const double from_high = above[node] + added.high * std::exp(-k * (grid.length - x));
        field = (from_low - from_high) / 2;
        potential = (from_low + from_high) / (2 * k);
      }
      spectra[grid.at(wave, 0, node) + part] = field;
      above[node] = potential;
      integral += grid.weights[node] * potential;
    }
    const double mean = grid.periodic && k == 0 ? team.sum(integral) / grid.length : 0;
    for (int node = team.member(); node < grid.points; node += team.size()) {
      const double potential = above[node] - mean;
      spectra[grid.at(wave, grid.dimensions, node) + part] = potential;
      for (int axis = 1; axis < grid.dimensions; ++axis) {
        spectra[grid.at(wave, axis, node) + grid.parts - 1 - part] =
            (part == 0 ? -1 : 1) * grid.wavenumbers[3L * wave + axis] * potential;
      }
      if (line == 0 && !grid.periodic && (node == 0 || node == cells))
        wall_potentials[node == 0 ? 0 : 1] = potential;
    }
  }

 private:
  struct Constants {
    double low;
    double high;
  };

  /// Writes what the charge on one side of each node adds to it, and returns the last. For k = 0
  /// the sum from below is that of the charge, and the one from above that of x times it.
  template <class Team>
  VLASTA_FORMULA double sum_charge(Team& team, int wave, int part, bool upwards,
                                   double* sum) const {
    const int cells = grid.cells();
    const double* decays = grid.cell_table + std::int64_t{wave} * grid.cell_entries * cells;
    const double* weights = decays + std::int64_t{upwards ? 1 : 1 + grid.taps} * cells;
    const double* line = charge + std::int64_t{wave} * grid.points * grid.parts + part;
    double carry = 0;
    for (int step = team.member(); step - team.member() < cells; step += team.size()) {
      const int cell = upwards ? step : cells - 1 - step;
      Link link;
      if (step < cells) {
        link.decay = decays[cell];
        VLASTA_UNROLL
        for (int tap = 0; tap < LinesAlongX::taps; ++tap) {
          link.gain += weights[std::int64_t{tap} * cells + cell] *
                       line[wrap(grid.first_tap(cell) + tap, grid.points) * grid.parts];
        }
      }
      const double value = team.chain(link, carry);
      if (step < cells) sum[upwards ? cell + 1 : cell] = value;
    }
    return carry;
  }

  /// Their amplitudes at the two ends. A wall is a conductor, on which all waves but the mean
  /// vanish. That decays too if it is screened.
  VLASTA_FORMULA Constants exponentials(int line, double k, double all_below,
                                        double all_above) const {
    const double gap = -std::expm1(-k * grid.length);
    if (grid.periodic) return {all_below / gap, all_above / gap};
    const double far = 1 - gap;
    double signs[2] = {1, 1};
    double wanted[2] = {};
    for (int side = 0; line == 0 && side < 2; ++side) {
      if (grid.walls[side].floats) signs[side] = -1;
      wanted[side] = 2 * (grid.walls[side].floats ? wall_charges[side] / grid.area
                                                  : k * held_potentials[side]);
    }
    const double low = wanted[0] - signs[0] * all_above;
    const double high = wanted[1] - signs[1] * all_below;
    const double determinant = signs[0] == signs[1] ? gap * (1 + far) : 1 + far * far;
    return {(low - signs[0] * far * high) / determinant,
            (high - signs[1] * far * low) / determinant};
  }

  /// Its offset and its slope.
  VLASTA_FORMULA Constants straight_line(int part, double total, double moment) const {
    if (grid.periodic) return {moment, total / 2 - moment / grid.length};
    const double real = part == 0 ? 1 : 0;
    const double low_charge = real * wall_charges[0] / grid.area;
    const double high_charge = real * wall_charges[1] / grid.area;
    const double offset = real * held_potentials[0] + moment;
    const double high_offset = real * held_potentials[1] + grid.length * total;
    if (!grid.walls[0].floats) {
      return {offset,
              grid.walls[1].floats ? total + high_charge : (high_offset - offset) / grid.length};
    }
    if (!grid.walls[1].floats) return {high_offset + low_charge * grid.length, -low_charge};
    // The field of any net charge leaves through both walls alike, or through the one that is no
    // plane of symmetry.
    const double share = 0.5 * (1 - grid.walls[0].is_mirror + grid.walls[1].is_mirror);
    return {moment, share * (total + high_charge + low_charge) - low_charge};
  }
};

/// One team for each recorded mode: the mean over the box of φ exp(-i k·x).
struct ProjectOnModes {
  LinesAlongX grid;
  const double* spectra;
  double* modes;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int mode) const {
    const double* entry = grid.mode_table + (2L * grid.points + 2) * mode;
    const double* cosines = entry + 2;
    const double* sines = cosines + grid.points;
    double real = 0;
    double imaginary = 0;
    for (int node = team.member(); node < grid.points; node += team.size()) {
      const double* value = spectra + grid.at(static_cast<int>(entry[0]), grid.dimensions, node);
      const double second = grid.parts == 2 ? entry[1] * value[1] : 0;
      real += value[0] * cosines[node] + second * sines[node];
      imaginary += second * cosines[node] - value[0] * sines[node];
    }
    real = team.sum(real);
    imaginary = team.sum(imaginary);
    if (team.member() != 0) return;
    modes[2L * mode] = real;
    modes[2L * mode + 1] = imaginary;
  }
};

}  // namespace vlasta::inline codelets
