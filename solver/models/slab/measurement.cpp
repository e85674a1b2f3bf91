#include "solver/models/slab/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "codelets/slab/codelets.hpp"

namespace vlasta::inline models::slab {
namespace {

/// Appends the real parts of the modes' amplitudes, and then the imaginary parts.
void add_modes(const SlabConfig& config, std::span<const double> lines, std::vector<double>& row) {
  const std::vector<std::vector<int>>& modes = config.output.modes;
  const int z_points = config.space_axes[2].points;
  const std::size_t first = row.size();
  row.resize(first + 2 * modes.size());
  for (std::size_t mode = 0; mode < modes.size(); ++mode) {
    std::complex<double> sum;
    for (int z = 0; z < z_points; ++z) {
      const std::size_t at = 2 * (mode * z_points + z);
      sum += std::complex(lines[at], lines[at + 1]) *
             std::polar(1.0 / z_points,
                        -2 * std::numbers::pi * wrap(modes[mode][2] * z, z_points) / z_points);
    }
    row[first + mode] = sum.real();
    row[first + modes.size() + mode] = sum.imag();
  }
}

/// The mean square over the box of k·u, where u is the E × B flow.
class DopplerShift {
 public:
  void add(double kx, double ky, double phi_squared) {
    xx_ += ky * ky * phi_squared;
    xy_ -= kx * ky * phi_squared;
    yy_ += kx * kx * phi_squared;
  }
  double squared(double kx, double ky) const {
    return kx * kx * xx_ + 2 * kx * ky * xy_ + ky * ky * yy_;
  }

 private:
  double xx_ = 0;
  double xy_ = 0;
  double yy_ = 0;
};

/// Calls `visit(wave, kx, ky)`.
template <class Visit>
void visit_waves(const WavePlane& plane, const Visit& visit) {
  for (int y = 0, wave = 0; y < plane.rows(); ++y) {
    for (int x = -plane.highest_x; x <= plane.highest_x; ++x, ++wave)
      visit(wave, x * plane.lowest_kx, y * plane.lowest_ky);
  }
}

/// The error of a Runge-Kutta step goes as the fourth power of the frequency, and so that is
/// averaged over the free energy.
double frequency_of_energy(const SlabTables& tables, const WaveSums* sums, bool has_flow) {
  const SlabGrid& grid = tables.grid();
  DopplerShift shift;
  if (has_flow) {
    visit_waves(grid.plane, [&](int wave, double kx, double ky) {
      shift.add(kx, ky, (ky == 0 ? 1.0 : 2.0) / grid.z_points * sums[wave].phi_squared);
    });
  }
  WaveMean fourth_power;
  double all = 0;
  const double linear = tables.wave_frequency();
  visit_waves(grid.plane, [&](int wave, double kx, double ky) {
    const double energy = (ky == 0 ? 1 : 2) * (sums[wave].entropy + sums[wave].phi_density);
    // That of the energy, since the dissipation must be integrated over these steps too.
    const double damping = 2 * tables.damping(wave);
    const double squared = linear * linear + shift.squared(kx, ky) + damping * damping;
    fourth_power.add(ky == 0, energy, squared * squared);
    all += energy;
  });
  fourth_power.ignore_rounding_of(all);
  return std::sqrt(std::sqrt(fourth_power.larger()));
}

}  // namespace

SlabMeasurement::SlabMeasurement(const SlabConfig& config, const SlabTables& tables,
                                 std::span<const double> record) {
  const SlabGrid& grid = tables.grid();
  const WavePlane& plane = grid.plane;
  const std::size_t modes = config.output.modes.size();
  const auto* sums =
      reinterpret_cast<const WaveSums*>(record.data() + RecordWaves::sums_at(grid, modes));
  double volume = 1;
  for (const Axis& axis : config.space_axes) volume *= axis.length();

  phi_by_kx = energy_by_kx = std::vector<double>(plane.highest_x + 1);
  phi_by_ky = energy_by_ky = flux_by_ky = std::vector<double>(plane.rows());
  double worst_error = 0;
  for (int y = 0, wave = 0; y < plane.rows(); ++y) {
    // Every row but the first stands for its conjugates too.
    const double to_mean = (y == 0 ? 1.0 : 2.0) / grid.z_points;
    for (int x = -plane.highest_x; x <= plane.highest_x; ++x, ++wave) {
      const double phi_squared = volume * to_mean * sums[wave].phi_squared;
      const double of_g = volume * to_mean * sums[wave].entropy / 2;
      const double of_field = std::max(volume * to_mean * sums[wave].phi_density / 2, 0.0);
      entropy += of_g;
      field_energy += of_field;
      dissipation += 2 * tables.damping(wave) * (of_g + of_field);
      phi_by_kx[std::abs(x)] += phi_squared;
      phi_by_ky[y] += phi_squared;
      energy_by_kx[std::abs(x)] += of_g + of_field;
      energy_by_ky[y] += of_g + of_field;
      flux_by_ky[y] += to_mean * sums[wave].heat_flux;
      const double error = tables.traits(wave).mu_error;
      mu_error.add(y == 0, of_field, error);
      if (of_field * error > worst_error) {
        worst_error = of_field * error;
        worst_wave = wave;
      }
    }
    heat_flux += flux_by_ky[y];
    if (y > 0) phi_fluctuation += phi_by_ky[y];
  }
  phi_fluctuation = std::sqrt(phi_fluctuation);
  drive = grid.eta * volume * heat_flux;
  mu_error.ignore_rounding_of(free_energy());

  // Waves that all run along one axis do not act on each other, however strong they are.
  const auto has_waves = [](const std::vector<double>& spectrum) {
    return std::any_of(spectrum.begin() + 1, spectrum.end(), [](double it) { return it > 0; });
  };
  const std::span<const double> flow = record.subspan(RecordWaves::size(grid, modes));
  if (!flow.empty() && has_waves(energy_by_kx) && has_waves(energy_by_ky))
    flow_frequency = *std::ranges::max_element(flow);
  energy_frequency = frequency_of_energy(tables, sums, !flow.empty());

  add_modes(config, record, modes_of_phi);
}

bool SlabMeasurement::is_finite() const { return std::isfinite(free_energy()); }

void SlabMeasurement::write_row(RowWriter& row, const WavePlane& plane, double time,
                                std::span<const double> sums) const {
  row.add("time", "time", time);
  row.add("phi_fluctuation", "L2 norm of phi less its average over y", phi_fluctuation);
  row.add("free_energy", "free energy W: entropy plus field_energy", free_energy());
  row.add("entropy", "integral of g^2 / 2F", entropy);
  row.add("field_energy", "the part of the free energy that is in phi", field_energy);
  row.add("heat_flux", "heat flux along x, averaged over the box", heat_flux);
  row.add("drive", "rate at which the temperature gradient feeds the free energy", drive);
  row.add("dissipation", "rate at which hyperviscosity drains the free energy", dissipation);
  row.add("integrated_drive", "drive, integrated from the start", sums[0]);
  row.add("integrated_dissipation", "dissipation, integrated from the start", sums[1]);
  row.add("substeps", "Runge-Kutta steps since the row before", sums[2]);
  const Coordinate kx = wavenumbers("kx", plane.highest_x, plane.lowest_kx);
  const Coordinate ky = wavenumbers("ky", plane.highest_y, plane.lowest_ky);
  row.add("phi_spectrum_kx", "integral of phi^2, by |kx|", kx, phi_by_kx);
  row.add("phi_spectrum_ky", "integral of phi^2, by |ky|", ky, phi_by_ky);
  row.add("free_energy_spectrum_kx", "free energy, by |kx|", kx, energy_by_kx);
  row.add("free_energy_spectrum_ky", "free energy, by |ky|", ky, energy_by_ky);
  row.add("heat_flux_spectrum_ky", "heat flux, by |ky|", ky, flux_by_ky);
  const std::size_t count = modes_of_phi.size() / 2;
  const Coordinate modes = counting("mode", count);
  row.add("mode_real", "real part of a Fourier amplitude of phi", modes,
          std::span(modes_of_phi).first(count));
  row.add("mode_imag", "imaginary part of that amplitude", modes,
          std::span(modes_of_phi).last(count));
}

Coordinate wavenumbers(const std::string& name, int highest, double lowest) {
  Coordinate axis = counting(name, highest + 1);
  for (double& node : axis.nodes) node *= lowest;
  return axis;
}

}  // namespace vlasta::inline models::slab
