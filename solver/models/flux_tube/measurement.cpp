#include "solver/models/flux_tube/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "codelets/flux_tube/codelets.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// Appends the real parts of the modes' amplitudes, and then the imaginary parts.
void add_modes(const TubeCase& config, std::span<const double> lines, std::vector<double>& row) {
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

/// What a wave's sums are multiplied by. Every row but the first stands for its conjugates too.
double multiplicity(int y) { return y == 0 ? 1 : 2; }

/// The error of a Runge-Kutta step goes as the fourth power of the frequency, and so that is
/// averaged over the free energy.
double frequency_of_energy(const TubeCase& config, const DopplerShift& shift, double damping_factor,
                           std::span<const double> energies) {
  const TubeTables& tables = config.tables();
  const WavePlane& plane = config.plane;
  const double linear = tables.limits.of_phi;
  WaveMean fourth_power;
  for (int y = 0, wave = 0; y < plane.rows(); ++y) {
    for (int x = -plane.highest_x; x <= plane.highest_x; ++x, ++wave) {
      // That of the energy, since the dissipation must be integrated over these steps too.
      const double damping = 2 * damping_factor * tables.at(tables.grid.damping, 0, wave);
      const double squared =
          linear * linear + shift.squared(x * plane.lowest_kx, config.ky[y]) + damping * damping;
      fourth_power.add(y == 0, energies[wave], squared * squared);
    }
  }
  fourth_power.ignore_rounding_of(std::reduce(energies.begin(), energies.end()));
  return std::sqrt(std::sqrt(fourth_power.larger()));
}

/// The slab's energies are integrals over its box, and a flux tube's are means.
double volume_of(const TubeCase& config) {
  double volume = 1;
  for (const Axis& axis : config.space_axes) volume *= axis.length();
  return config.is_slab() ? volume : 1;
}

/// GX gives what crosses a unit of the surface's area, rather than the component along ∇r.
double flux_unit(const TubeCase& config) {
  if (!config.reporting.follows_gx) return 1;
  const TubeTables& tables = config.tables();
  double mean = 0;
  for (int z = 0; z < tables.grid.z_points; ++z)
    mean += tables.values[tables.grid.volumes_at + z] * std::sqrt(config.line[z].normal);
  return mean;
}

}  // namespace

Measurement::Measurement(const TubeCase& config, std::span<const double> record)
    : phi_squared(config.plane),
      energy(config.plane),
      heat_flux(config.plane),
      fluxes(config.plasma.species.size(), {Flux(config.plane), Flux(config.plane)}),
      rows(config.plane.rows()) {
  const TubeTables& tables = config.tables();
  const TubeGrid& grid = tables.grid;
  const WavePlane& plane = grid.plane;
  const RecordLayout layout(grid, config.output.modes.size());
  const auto* of_field = reinterpret_cast<const FieldSums*>(&record[layout.field_at]);
  const auto* of_species = reinterpret_cast<const SpeciesSums*>(&record[layout.species_at]);
  for (int wave = 0; wave < plane.waves(); ++wave) {
    RowSize& row = rows[plane.mode_y(wave)];
    row.phi_squared += multiplicity(plane.mode_y(wave)) * of_field[wave].phi_squared;
    row.overlap += of_field[wave].overlap;
    if (wave < plane.row_waves()) zonal_phi.push_back(of_field[wave].phi);
  }

  const double volume = volume_of(config);
  const double unit = flux_unit(config);
  std::vector<double> speeds;
  for (const Species& species : config.plasma.species) speeds.push_back(species.speed());
  std::vector<double> energies(plane.waves());
  DopplerShift shift;
  double shear_squared = 0;
  double worst_error = 0;
  for (int y = 0, wave = 0; y < plane.rows(); ++y) {
    const bool is_normalised = config.follows_modes() && y > 0 && rows[y].phi_squared > 0;
    const double weight = multiplicity(y) / (is_normalised ? rows[y].phi_squared : 1);
    for (int x = -plane.highest_x; x <= plane.highest_x; ++x, ++wave) {
      double electric = 0;
      double& own_energy = energies[wave];
      for (int index = 0; index < grid.species; ++index) {
        const Species& it = config.plasma.species[index];
        const SpeciesSums& sums = of_species[index * plane.waves() + wave];
        const double charge = it.charge * it.density;
        rows[y].entropy += it.pressure() * sums.square / 2;
        electric += volume * weight * charge * sums.phi_density / 2;
        own_energy += volume * weight *
                      (it.pressure() * sums.square - charge * speeds[index] * sums.parallel_flow) /
                      2;
        dissipation += volume * weight * it.pressure() * sums.loss;
        for (int potential = 0; potential < grid.potentials; ++potential) {
          const double factor = weight * it.density * (potential == 0 ? -1 : speeds[index]);
          const double particles = factor * sums.particles[potential];
          const double conducted = factor * it.temperature * sums.heat[potential];
          drive += volume * (it.density_gradient * it.temperature * particles +
                             it.temperature_gradient * conducted);
          const auto add = [&](Flux& flux, double value) {
            flux.add(x, y, value / unit);
            if (potential > 0) flux.magnetic += value / unit;
          };
          add(fluxes[index].particles, particles);
          for (Flux* flux : {&fluxes[index].heat, &heat_flux})
            add(*flux, conducted + 1.5 * it.temperature * particles);
        }
      }
      electric = std::max(electric, 0.0);
      own_energy += electric;
      const double magnetic =
          grid.potentials > 1 ? weight * of_field[wave].magnetic / config.plasma.beta : 0;
      field_energy += electric + magnetic;
      magnetic_energy += magnetic;
      energy.add(x, y, own_energy);
      phi_squared.add(x, y, volume * weight * of_field[wave].phi_squared);
      damped += 2 * tables.at(grid.damping, 0, wave) * own_energy;
      const double kx = x * plane.lowest_kx;
      const double squared = kx * kx + config.ky[y] * config.ky[y];
      shear_squared += squared * squared * weight * of_field[wave].phi_squared;
      if (config.has_bracket()) shift.add(kx, config.ky[y], weight * of_field[wave].phi_squared);
      if (tables.limits.mu_errors.empty()) continue;
      const double error = tables.limits.mu_errors[wave];
      mu_error.add(y == 0, electric, error);
      if (electric * error > worst_error) {
        worst_error = electric * error;
        worst_wave = wave;
      }
    }
  }
  mu_error.ignore_rounding_of(free_energy());
  if (const Dissipation& it = config.dissipation; it.shearing > 0)
    damping_factor = std::fmax(it.shearing * std::sqrt(shear_squared) / it.hyperviscosity, 1);
  dissipation += damping_factor * damped;

  // Waves that all run along one axis do not act on each other, however strong they are.
  const auto has_waves = [](const std::vector<double>& spectrum) {
    return std::any_of(spectrum.begin() + 1, spectrum.end(), [](double it) { return it > 0; });
  };
  const std::span<const double> flow = record.subspan(layout.size);
  if (!flow.empty() && has_waves(energy.by_kx) && has_waves(energy.by_ky))
    flow_frequency = *std::ranges::max_element(flow);
  if (!config.follows_modes())
    energy_frequency = frequency_of_energy(config, shift, damping_factor, energies);

  add_modes(config, record, modes_of_phi);
}

}  // namespace vlasta::inline models::flux_tube
