#include "solver/models/vlasov_poisson/field_rows.hpp"

#include "codelets/displacement/gyration.hpp"
#include "codelets/fft/boltzmann_steps.hpp"
#include "solver/operators/grids.hpp"

namespace vlasta::inline models::vlasov_poisson {

namespace {

std::size_t terms_an_array(const VlasovConfig& config) {
  return 1 + 2 * config.output.modes.size();
}

void write_modes(RowWriter& row, const VlasovConfig& config, const Measurement& measured) {
  const Coordinate modes = counting("mode", config.output.modes.size());
  const PeriodicBox box = box_of(config.space_axes);
  for (int array = 0; const std::string& name : field_components(config.velocity_dimensions)) {
    const double* transverse = &measured.terms[array * terms_an_array(config)];
    std::array<std::vector<double>, 2> parts;
    for (std::size_t at = 1; const std::vector<int>& mode : config.output.modes) {
      const bool has_slope =
          array < box.dimensions && 2 * std::abs(mode[array]) != box.points[array];
      const double k = has_slope ? mode[array] * box.lowest_wavenumber[array] : 0;
      parts[0].push_back(transverse[at] + k * measured.field[at + 1]);
      parts[1].push_back(transverse[at + 1] - k * measured.field[at]);
      at += 2;
    }
    row.add(name + "_mode_real", "real part of a Fourier amplitude of " + name, modes, parts[0]);
    row.add(name + "_mode_imag", "imaginary part of that amplitude", modes, parts[1]);
    ++array;
  }
}

}  // namespace

std::size_t field_terms_size(const VlasovConfig& config) {
  if (config.field.boltzmann) return boltzmann_sum_count;
  return config.is_electromagnetic
             ? FieldArrays::count_for(config.velocity_dimensions) * terms_an_array(config)
             : 0;
}

FieldEnergies::FieldEnergies(const VlasovConfig& config, const Measurement& measured)
    : electric(measured.field[0]) {
  if (config.field.boltzmann) electrons = measured.terms[electron_energy];
  if (!config.is_electromagnetic) return;
  const double volume =
      cell_volume(config.space_axes) * static_cast<double>(points_of(config.space_axes));
  for (int array = 0; array < FieldArrays::count_for(config.velocity_dimensions); ++array) {
    const double energy = volume * measured.terms[array * terms_an_array(config)] / 2;
    if (array < config.velocity_dimensions) {
      electric += energy;
    } else {
      magnetic += energy * std::pow(config.field.light_speed, 2);
    }
  }
}

void write_field_terms(RowWriter& row, const VlasovConfig& config, const Measurement& measured) {
  const FieldEnergies energies(config, measured);
  if (config.field.boltzmann)
    row.add("electron_energy", "free energy of the Boltzmann electrons", energies.electrons);
  if (!config.is_electromagnetic) return;
  row.add("electric_energy", "energy of the electric field", energies.electric);
  row.add("magnetic_energy", "energy of the magnetic field, without the external one",
          energies.magnetic);
  write_modes(row, config, measured);
}

}  // namespace vlasta::inline models::vlasov_poisson
