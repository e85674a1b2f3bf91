#pragma once

#include "codelets/displacement/gyration.hpp"
#include "codelets/fft/green.hpp"

namespace vlasta::inline codelets {

// Maxwell's equations for each wave of a periodic box. The waves are the complex amplitudes of
// FieldArrays. They hold the part of E across k, and its mean.

struct WaveSpectra {
  PeriodicBox box;
  int velocity_axes;
  double light_speed;

  VLASTA_FORMULA int arrays() const { return FieldArrays::count_for(velocity_axes); }
  /// With the real parts at even places.
  VLASTA_FORMULA FieldArrays in(const double* values) const {
    return {values, 2 * box.waves(), velocity_axes};
  }
  VLASTA_FORMULA Triple wave_vector(int wave) const {
    const auto along = [&](int axis) { return box.wavenumber(axis, box.index_of(wave, axis)); };
    return {along(0), along(1), along(2)};
  }
  /// The shortest wave of an even axis has no slope at the nodes, and is left out.
  VLASTA_FORMULA bool is_kept(int wave) const {
    bool kept = true;
    for (int axis = 0; axis < max_group_axes; ++axis)
      kept = kept && 2 * box.index_of(wave, axis) != box.points[axis];
    return kept;
  }
};

/// Exactly, for a constant current. It drops any parts along k, also when `dt` is 0.
struct AdvanceWaves {
  WaveSpectra spectra;
  double dt;
  const double* current;
  double* waves;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t cell) const {
    const auto wave = static_cast<int>(cell);
    const Triple vector = spectra.wave_vector(wave);
    const double k = std::sqrt(vector.dot(vector));
    const Triple along = k > 0 ? vector * (1 / k) : Triple{};
    const auto across = [&](const Triple& whole) { return whole - along * along.dot(whole); };
    const FieldArrays fields = spectra.in(waves);
    const double c = spectra.light_speed;
    const double sine = std::sin(c * k * dt);
    const double fall = 2 * std::pow(std::sin(c * k * dt / 2), 2);
    Triple electric[2];
    Triple magnetic[2] = {across(fields.magnetic(2 * cell)), across(fields.magnetic(2 * cell + 1))};
    // The curl over k, which swaps the real and imaginary parts, undoes itself.
    const Triple curl[2] = {magnetic[1].cross(along), along.cross(magnetic[0])};
    Triple change[2];
    for (int part = 0; part < 2; ++part) {
      const Triple before = across(fields.electric(2 * cell + part));
      const Triple source = across(spectra.in(current).electric(2 * cell + part));
      const Triple excess = k > 0 ? curl[part] * c - source * (1 / (c * k)) : Triple{};
      electric[part] = k > 0 ? before * (1 - fall) + excess * sine : before - source * dt;
      change[part] = (excess * fall + before * sine) * (-1 / c);
    }
    magnetic[0] = magnetic[0] + change[1].cross(along);
    magnetic[1] = magnetic[1] + along.cross(change[0]);
    for (int array = 0; array < spectra.arrays(); ++array) {
      for (int part = 0; part < 2; ++part) {
        const double value = array < spectra.velocity_axes
                                 ? electric[part][array]
                                 : magnetic[part][array + max_group_axes - spectra.arrays()];
        waves[array * fields.step + 2 * cell + part] = spectra.is_kept(wave) ? value : 0;
      }
    }
  }
};

/// Rows are the arrays. A kick sees E times a factor of the phase ξ = c k dt. The sine keeps waves
/// from growing just under a whole number of half periods. The rest makes the work of a slow E
/// match the change of the magnetic energy, to fourth order in ξ.
struct FilterWaves {
  WaveSpectra spectra;
  double dt;
  const double* waves;
  double* filtered;

  VLASTA_FORMULA void operator()(std::int64_t array, std::int64_t wave) const {
    double factor = 1;
    if (array < spectra.velocity_axes) {
      const Triple vector = spectra.wave_vector(static_cast<int>(wave));
      const double phase = spectra.light_speed * std::sqrt(vector.dot(vector)) * dt;
      if (phase > 0) factor = std::sin(phase) / phase * (1 + std::pow(std::sin(phase / 2), 2));
    }
    const std::int64_t at = 2 * (array * spectra.box.waves() + wave);
    filtered[at] = factor * waves[at];
    filtered[at + 1] = factor * waves[at + 1];
  }
};

/// One team for each array. It writes the array's mean square, and then the real and imaginary
/// amplitude of each mode.
struct SumWaveArrays {
  PeriodicBox box;
  int modes;
  const double* mode_table;
  const double* waves;
  double* sums;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int array) const {
    const double* own = waves + 2 * box.waves() * array;
    double* results = sums + (1 + 2L * modes) * array;
    double sum = 0;
    for (std::int64_t at = team.member(); at < 2 * box.waves(); at += team.size())
      sum += (box.index_of(static_cast<int>(at / 2), 0) == 0 ? 1 : 2) * own[at] * own[at];
    sum = team.sum(sum);
    if (team.member() == 0) results[0] = sum;
    for (std::int64_t mode = team.member(); mode < modes; mode += team.size()) {
      const double* value = own + 2 * static_cast<std::int64_t>(mode_table[2 * mode]);
      results[1 + 2 * mode] = value[0];
      results[2 + 2 * mode] = mode_table[2 * mode + 1] * value[1];
    }
  }
};

}  // namespace vlasta::inline codelets
