#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "codelets/polar/moments.hpp"
#include "solver/models/polar/record.hpp"
#include "solver/models/polar/substeps.hpp"

namespace vlasta::inline models::polar {

PolarRecord::PolarRecord(const PolarConfig& config, const PolarGeometry& geometry,
                         std::vector<Range> waves)
    : config_(config),
      geometry_(geometry),
      waves_(std::move(waves)),
      layer_size_(std::size_t{1} * geometry.profile_kinds() * geometry.grid.radii),
      profiles_size_(layer_size_ * geometry.layers) {
  const Axis& radius = config.space_axes[0];
  for (int node = 0; node < radius.points; ++node)
    areas_.push_back(radius.node(node) * radius.weight(node));
}

std::size_t PolarRecord::size() const {
  return profiles_size_ +
         std::size_t{wave_sums} * geometry_.layers * spectrum_columns(geometry_.grid);
}

std::vector<double> PolarRecord::profile(std::span<const double> record, int kind) const {
  const std::size_t radii = geometry_.grid.radii;
  std::vector<double> sum(radii);
  for (std::size_t first = kind * radii; first < profiles_size_; first += layer_size_)
    std::ranges::transform(sum, record.subspan(first, radii), sum.begin(), std::plus());
  return sum;
}

double PolarRecord::integral(const std::vector<double>& profile, int power) const {
  const Axis& radius = config_.space_axes[0];
  double sum = 0;
  for (int node = 0; node < radius.points; ++node) {
    double moment = areas_[node];
    for (int factor = 0; factor < power; ++factor) moment *= radius.node(node);
    sum += profile[node] * moment;
  }
  return sum * geometry_.grid.angle_step() * geometry_.layer_spacing();
}

std::span<const double, 2> PolarRecord::wave_sum(std::span<const double> record, int kind,
                                                 int in_theta, int in_z) const {
  const Range block = *std::ranges::upper_bound(waves_, in_theta, {}, &Range::end);
  const std::size_t wave = std::size_t{wave_sums} * geometry_.layers * block.begin +
                           (std::size_t{wave_sums} * in_z + kind) * block.size() + in_theta -
                           block.begin;
  return record.subspan(profiles_size_ + 2 * wave).first<2>();
}

double PolarRecord::over_waves(std::span<const double> record, int kind, int first) const {
  double sum = 0;
  for (int in_theta = first; in_theta < waves_.back().end; ++in_theta) {
    const bool has_mirror_image = 2 * in_theta % geometry_.grid.angles != 0;
    for (int in_z = 0; in_z < geometry_.layers; ++in_z) {
      const auto parts = wave_sum(record, kind, in_theta, in_z);
      sum += (has_mirror_image ? 2 : 1) * (parts[0] + parts[1]);
    }
  }
  return 2 * std::numbers::pi * geometry_.length * sum;
}

void PolarRecord::write_modes(RowWriter& row, std::span<const double> record) const {
  const Axis& radius = config_.space_axes[0];
  const double area = (radius.max * radius.max - radius.min * radius.min) / 2;
  std::vector<double> real;
  std::vector<double> imaginary;
  std::vector<double> norm;
  for (const std::vector<int>& mode : config_.output.modes) {
    // A mode that goes backwards in theta is the conjugate of its mirror image.
    const int sign = mode[0] < 0 ? -1 : 1;
    const int in_z = mode.size() > 1 ? wrap(sign * mode[1], geometry_.layers) : 0;
    const auto mean = wave_sum(record, potential_sum, sign * mode[0], in_z);
    const auto squares = wave_sum(record, potential_squared, sign * mode[0], in_z);
    real.push_back(mean[0] / area);
    imaginary.push_back(sign * mean[1] / area);
    norm.push_back(std::sqrt((squares[0] + squares[1]) / area));
  }
  const Coordinate modes = counting("mode", real.size());
  row.add("mode_real", "real part of a Fourier amplitude of phi, the mean over r dr", modes, real);
  row.add("mode_imag", "its imaginary part", modes, imaginary);
  row.add("mode_norm", "root mean square of that amplitude over r dr", modes, norm);
}

PolarHealth::Lowest PolarRecord::lowest(std::span<const double> record, int sum,
                                        int deficit) const {
  const std::size_t radii = geometry_.grid.radii;
  const std::vector<double> sums = profile(record, sum);
  const double nodes = 1.0 * geometry_.layers * geometry_.grid.angles;
  PolarHealth::Lowest found;
  for (std::size_t first = deficit * radii; first < profiles_size_; first += layer_size_) {
    for (int ring = 0; ring < geometry_.grid.radii; ++ring) {
      const double share = -record[first + ring] * nodes / std::abs(sums[ring]);
      if (share < found.share) found = {share, geometry_.grid.radius(ring)};
    }
  }
  return found;
}

double PolarRecord::field_energy(std::span<const double> record) const {
  return 0.5 * over_waves(record, potential_charge, 0);
}

double PolarRecord::fluctuation(std::span<const double> record) const {
  return std::sqrt(over_waves(record, potential_squared, 1));
}

PolarHealth PolarRecord::read(std::int64_t /*step*/, std::span<const double> record) {
  const double of_field = field_energy(record);
  return {.mass = integral(profile(record, sum_of_f)),
          .field_energy = of_field,
          .total_energy = of_field + kinetic_energy(record),
          .density = lowest(record, sum_of_f, density_deficit),
          .pressure = lowest(record, sum_of_speed_squared, energy_deficit)};
}

double PolarRecord::kinetic_energy(std::span<const double> record) const {
  return 0.5 * integral(profile(record, sum_of_speed_squared));
}

void PolarRecord::write_row(RowWriter& row, std::int64_t step, double substeps,
                            const PolarHealth& totals, std::span<const double> record) const {
  row.add("time", "time", static_cast<double>(step) * config_.time.dt);
  row.add("phi_fluctuation", "L2 norm of phi less its mean over theta", fluctuation(record));
  row.add("mass", "integral of the distribution", totals.mass);
  row.add("l2_norm", "L2 norm of the distribution",
          std::sqrt(integral(profile(record, sum_of_f_squared))));
  row.add("field_energy", "half the integral of phi times the charge", totals.field_energy);
  row.add("total_energy", "field energy plus any kinetic energy", totals.total_energy);
  if (geometry_.is_kinetic)
    row.add("kinetic_energy",
            config_.torus ? "integral of (v^2/2 + mu B) f" : "energy of the motion along z",
            kinetic_energy(record));
  write_own(row, record);
  write_modes(row, record);
  row.add("substeps", "how many substeps led to this step", substeps);
}

void PolarRecord::write_own(RowWriter& row, std::span<const double> record) const {
  if (geometry_.is_kinetic) return write_heat_flux(row, profile(record, heat_flow));
  row.add("angular_momentum", "integral of r squared times the density",
          integral(profile(record, sum_of_f), 2));
}

void PolarRecord::write_heat_flux(RowWriter& row, std::vector<double> flux) const {
  const double nodes = 1.0 * geometry_.layers * geometry_.grid.angles;
  row.add("heat_flux", "radial heat flux, the mean over the volume",
          integral(flux) / integral(std::vector(flux.size(), nodes)));
  for (double& sum : flux) sum /= nodes;
  row.add("heat_flux_profile", "radial heat flux, the mean over theta and z", radius(), flux);
}

std::vector<Balance> PolarRecord::balances() const {
  return {{"mass", {{"mass", 1}}},
          {"energy", {{"total_energy", 1}}},
          {"momentum", {{"angular_momentum", 1}}}};
}

double PolarRecord::pace(std::span<const double> record) const {
  const std::size_t radii = geometry_.grid.radii;
  if (!geometry_.takes_differences) {
    const auto off_the_ends = [&](int kind) {
      std::vector<double> sums = profile(record, kind);
      sums.front() = sums.back() = 0;
      return integral(sums);
    };
    // Weighted by its own square, the strain heeds neither calm regions nor a few narrow cells.
    const double squares = off_the_ends(strain_squared);
    return squares > 0
               ? pace_of_strain(config_, std::sqrt(off_the_ends(strain_to_the_fourth) / squares))
               : 0;
  }
  double rate = 0;
  for (std::size_t first = crossing_rate * radii; first < profiles_size_; first += layer_size_)
    rate = std::max(rate, std::ranges::max(record.subspan(first, radii)));
  return pace_of_crossing(config_, rate);
}

}  // namespace vlasta::inline models::polar
