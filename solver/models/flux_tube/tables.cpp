#include <numbers>

#include "solver/models/flux_tube/tables.hpp"

#include "solver/models/flux_tube/gyroaverage.hpp"
#include "solver/models/flux_tube/velocity_basis.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// At its full strength, the dissipation along the line and in v would wear down the zonal flow
/// that is left where orbits are narrow beside the wavelength, and with it the Dimits shift.
double zonal_weakening(const TubeCase& config, int wave) {
  constexpr double least = 0.002;
  const double squared = 2 * std::pow(config.kx_of(wave), 2);
  return config.ky_of(wave) == 0 ? (least + squared) / (1 + squared) : 1;
}

}  // namespace

TubeTables::TubeTables(const TubeCase& config)
    : grid(config.grid()), v_shares(maxwellian_shares(config.v_axis())), config_(config) {
  for (const LinePoint& point : config.line)
    mu_shares.push_back(maxwellian_shares(config.mu_axis(), point.field));
  with_precision(grid.precision, [&]<class Real>() { tabulate_nodes<Real>(); });
  tabulate_doubles();
  tabulate_waves();
  tabulate_fields();
  limits = config.step_limits(*this);
  if (!grid.is_uniform) tabulate_damper();
  // The last vector of a row reads past it.
  values.resize(values.size() + lane_block_of<float>);
}

RingSums TubeTables::ring_sums(int species, int z, int wave) const {
  RingSums sums;
  for (int mu = 0; mu < grid.mu_points; ++mu) {
    const double squared =
        std::pow(at(grid.j0, grid.table_row(z, species * grid.mu_points + mu), wave), 2);
    const double share = mu_shares[z][mu];
    sums.gamma0 += share * squared;
    sums.polarisation += share * (1 - squared);
    sums.heat += share * squared * (config_.mu_axis().node(mu) * config_.line[z].field - 1);
  }
  return sums;
}

double TubeTables::skin_term(int z, int wave) const {
  double sum = 0;
  for (int index = 0; const Species& species : config_.plasma.species)
    sum += species.shielding() * std::pow(species.speed(), 2) * ring_sums(index++, z, wave).gamma0;
  return sum;
}

void TubeTables::tabulate_doubles() {
  const Axis& v = config_.v_axis();
  grid.speeds_at = std::ssize(values);
  for (int ring = 0; ring < grid.rings(); ++ring) {
    for (int node = 0; node < v.points; ++node)
      values.push_back(config_.plasma.species[ring / grid.mu_points].speed() * v.node(node));
  }
  grid.maxwellian_at = std::ssize(values);
  for (int ring = 0; ring < grid.rings(); ++ring) {
    for (const LinePoint& point : config_.line) {
      const double mu_b = config_.mu_axis().node(ring % grid.mu_points) * point.field;
      for (int node = 0; node < v.points; ++node)
        values.push_back(std::exp(-std::pow(v.node(node), 2) / 2 - mu_b) /
                         std::sqrt(2 * std::numbers::pi));
    }
  }
  grid.volumes_at = std::ssize(values);
  for (int z = 0; z < grid.z_points; ++z) {
    const LinePoint& point = config_.line[grid.table_z(z)];
    values.push_back(1 / (point.field * point.along));
  }
  const std::span volumes = std::span(values).last(grid.z_points);
  for (const double all = std::reduce(volumes.begin(), volumes.end()); double& volume : volumes)
    volume /= all;
}

PlaneTable TubeTables::tabulate(int rows, const std::function<double(int, int)>& value) {
  const PlaneTable table{round_up<std::int64_t>(std::ssize(values), lane_block), grid.plane.size()};
  values.resize(table.at(rows));
  for (int row = 0; row < rows; ++row) {
    for (int wave = 0; wave < grid.plane.waves(); ++wave)
      std::fill_n(&values[table.at(row) + 2 * wave], 2, value(row, wave));
  }
  return table;
}

void TubeTables::tabulate_waves() {
  const int points = grid.table_points();
  const auto along_line = [&](double (LinePoint::*of_wave)(double, double) const) {
    return tabulate(points, [&](int z, int wave) {
      return (config_.line[z].*of_wave)(config_.kx_of(wave), config_.ky_of(wave));
    });
  };
  grid.k_squared = along_line(&LinePoint::k_squared);
  if (!grid.is_uniform) {
    grid.curvature_drift = along_line(&LinePoint::curvature);
    grid.gradient_drift = along_line(&LinePoint::gradient);
  }
  grid.ones = tabulate(1, [](int, int) { return 1; });
  grid.ky = tabulate(1, [&](int, int wave) { return config_.ky_of(wave); });
  const Dissipation& it = config_.dissipation;
  grid.damping = tabulate(1, [&](int, int wave) {
    const double squared = std::pow(config_.kx_of(wave), 2) + std::pow(config_.ky_of(wave), 2);
    return it.hyperviscosity * std::pow(squared / it.k_squared, it.power);
  });
  grid.absorption = tabulate(1, [&, unit = config_.absorbed_wavenumber()](int, int wave) {
    return unit * zonal_weakening(config_, wave);
  });

  const auto over_rings = [&](double (*value)(double speed, double k)) {
    return tabulate(grid.rings() * points, [&](int row, int wave) {
      const int ring = row / points;
      const double field = config_.line[row % points].field;
      const double larmor_squared =
          config_.plasma.species[ring / grid.mu_points].larmor_squared(field);
      return value(std::sqrt(2 * config_.mu_axis().node(ring % grid.mu_points) * field),
                   std::sqrt(larmor_squared * at(grid.k_squared, row % points, wave)));
    });
  };
  grid.j0 = over_rings([](double speed, double k) { return j0(speed * k); });
  if (grid.has_collisions)
    grid.j1 = over_rings([](double speed, double k) { return speed * j1(speed * k); });
}

void TubeTables::tabulate_fields() {
  const Plasma& plasma = config_.plasma;
  const int points = grid.table_points();
  const auto polarised = [&](int z, int wave) {
    if (grid.is_uniform) return polarisation(at(grid.k_squared, z, wave));
    double sum = 0;
    for (int index = 0; const Species& species : plasma.species)
      sum += species.shielding() * ring_sums(index++, z, wave).polarisation;
    return sum;
  };
  // Nothing fixes the mean of φ over the box, which moves nothing.
  const auto is_mean = [&](int wave) { return at(grid.k_squared, 0, wave) == 0; };
  grid.response = tabulate(points, [&](int z, int wave) {
    return is_mean(wave) && !grid.is_uniform ? 0 : 1 / (plasma.tau + polarised(z, wave));
  });

  // With the response R, the mean of φ is that of R times the charge, over that of R (1 − Γ0).
  const auto volume = [&](int z) { return values[grid.volumes_at + z]; };
  std::vector<double> unshielded(grid.plane.row_waves());
  for (int wave = 0; wave < grid.plane.row_waves(); ++wave) {
    for (int z = 0; z < grid.z_points; ++z)
      unshielded[wave] +=
          volume(z) * at(grid.response, grid.table_z(z), wave) * polarised(grid.table_z(z), wave);
  }
  grid.zonal = tabulate(points, [&](int z, int wave) -> double {
    if (!plasma.zonal_response || wave >= grid.plane.row_waves()) return 0;
    return volume(z) *
           (is_mean(wave) ? -1 : plasma.tau * at(grid.response, z, wave) / unshielded[wave]);
  });

  if (grid.potentials == 1) return;
  // The electrons' term is far larger than the first, and cancels only if it is summed as theirs.
  double second_moment = 0;
  for (int v = 0; v < grid.v_points; ++v)
    second_moment += v_shares[v] * std::pow(config_.v_axis().node(v), 2);
  grid.ampere = tabulate(points, [&](int z, int wave) {
    return is_mean(wave) ? 0
                         : 1 / (2 * at(grid.k_squared, z, wave) / plasma.beta +
                                second_moment * skin_term(z, wave));
  });
}

/// Damping h along the line damps its part in φ too, and where little shields a charge that is far
/// faster than all else. There it is weakened, rather than the step shortened.
void TubeTables::tabulate_damper() {
  const double most_rate = limits.oscillation / (4 * grid.species);
  const double mean_speed = std::sqrt(2 / std::numbers::pi);
  const double highest =
      config_.dissipation.parallel * mean_speed * 64 / 60 / config_.space_axes[2].spacing();
  const int differences = grid.z_points + line_reach;
  grid.damper = tabulate(grid.species * differences, [&](int row, int wave) {
    const Species& species = config_.plasma.species[row / differences];
    double rate = most_rate;
    for (int node = row % differences - line_reach; node <= row % differences; ++node) {
      const int z = wrap(node, grid.z_points);
      const int own = z == node ? wave : grid.linked(wave, node < 0 ? -1 : 1);
      if (own >= 0)
        rate = std::max(rate, highest * species.speed() * config_.line[z].along *
                                  species.shielding() * at(grid.response, z, own));
    }
    return zonal_weakening(config_, wave) * most_rate / rate;
  });
}

}  // namespace vlasta::inline models::flux_tube
