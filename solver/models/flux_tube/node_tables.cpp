#include <numbers>

#include "solver/models/flux_tube/tables.hpp"
#include "solver/models/flux_tube/velocity_basis.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// Entry `points` + z − s is the slope at node z of the trigonometric polynomial that is 1 at node
/// s alone.
template <class Real>
std::vector<Real> spectral_derivative(const Axis& z) {
  using std::numbers::pi;
  std::vector<Real> weights(2 * z.points + 2 * z_at_once);
  for (int at = 0; at < std::ssize(weights); ++at) {
    const int apart = mode_at(at % z.points, z.points);
    if (apart == 0 || 2 * apart == z.points) continue;
    const double angle = pi * std::abs(apart) / z.points;
    const double slope = (apart % 2 == 0 ? pi : -pi) / z.length() /
                         (z.points % 2 == 0 ? std::tan(angle) : std::sin(angle));
    weights[at] = static_cast<Real>(apart > 0 ? slope : -slope);
  }
  return weights;
}

/// Sets the streaming, the mirror force and the damper. The first two act on h / √F by
/// antisymmetric differences, and so keep the free energy. The force is taken with the same
/// differences, so that they leave a Maxwellian alone and keep the particles too.
template <class Real>
void set_line_terms(RingPoint<Real>& point, const TubeCase& config, int z, double mu) {
  constexpr std::array<double, line_taps> sixth_order{-1, 9, -45, 0, 45, -9, 1};
  const Axis& theta = config.space_axes[2];
  const auto root = [&](int apart) {
    return std::exp(-mu / 2 *
                    (config.line[wrap(z + apart, theta.points)].field - config.line[z].field));
  };
  const double unit = point.speed * config.line[z].along / (60 * theta.spacing());
  double of_maxwellian = 0;
  for (int tap = 0; tap < line_taps; ++tap) {
    point.streaming[tap] = -unit * sixth_order[tap] * root(tap - line_reach);
    of_maxwellian += point.streaming[tap];
  }
  point.mirror = 2 * of_maxwellian;
  for (int at = 0; at <= line_reach; ++at)
    point.damper[at] = config.dissipation.parallel * unit * root(at - 2) * root(at - 1);
}

template <class Real>
RingPoint<Real> local_terms(const Species& species, double mu_b, double share) {
  RingPoint<Real> point{};
  point.mu_b = mu_b;
  point.share = share;
  point.speed = species.speed();
  point.charge_density = species.charge * species.density;
  point.charge_over_temperature = species.charge / species.temperature;
  point.temperature_over_charge = species.temperature / species.charge;
  point.density_gradient = species.density_gradient;
  point.temperature_gradient = species.temperature_gradient;
  point.collisions = species.collisions;
  return point;
}

/// A quantity at the nodes, and the rate at which a diffusion relaxes it.
struct Relaxation {
  std::vector<double> rates;
  double mean = 0;  ///< Of their product.

  Relaxation(const NodeMatrix& diffusion, const std::vector<double>& shares,
             const std::function<double(int)>& quantity) {
    std::vector<double> values;
    for (int node = 0; node < diffusion.size; ++node) values.push_back(-quantity(node));
    rates = diffusion.times(values);
    for (int node = 0; node < diffusion.size; ++node)
      mean += shares[node] * quantity(node) * rates[node];
  }
};

template <class Real>
std::vector<VelocityCoupling<Real>> couplings_of(const HermiteOperators& operators) {
  std::vector<VelocityCoupling<Real>> couplings;
  const int points = operators.derivative.size;
  for (int first = 0; first < points; first += v_at_once) {
    for (int v = 0; v < points; ++v) {
      VelocityCoupling<Real>& coupling = couplings.emplace_back();
      for (int at = 0; at < v_at_once; ++at) {
        const int row = std::min(first + at, points - 1);
        coupling.mirror[at] = operators.derivative(row, v);
        coupling.absorber[at] = operators.absorber(row, v);
      }
    }
  }
  return couplings;
}

}  // namespace

template <class Entry>
std::int64_t TubeTables::append(const std::vector<Entry>& entries) {
  const std::size_t first = round_up<std::size_t>(values.size(), lane_block);
  values.resize(first + divide_up(entries.size() * sizeof(Entry), sizeof(double)));
  std::ranges::copy(std::as_bytes(std::span(entries)),
                    std::as_writable_bytes(std::span(values).subspan(first)).begin());
  return static_cast<std::int64_t>(first);
}

template <class Real>
void TubeTables::tabulate_nodes() {
  const Axis& v = config_.v_axis();
  const Axis& mu = config_.mu_axis();
  std::vector<VelocityNode<Real>> nodes;
  for (int node = 0; node < v.points; ++node)
    nodes.push_back({static_cast<Real>(v.node(node)), static_cast<Real>(v_shares[node]), 0, 0});
  std::vector<RingPoint<Real>> points;
  for (int ring = 0; ring < grid.rings(); ++ring) {
    const int node = ring % mu.points;
    for (int z = 0; z < grid.table_points(); ++z) {
      const Species& species = config_.plasma.species[ring / mu.points];
      const double field = config_.line[z].field;
      points.push_back(local_terms<Real>(species, mu.node(node) * field, mu_shares[z][node]));
      points.back().larmor_squared = species.larmor_squared(field);
      if (!grid.is_uniform) set_line_terms(points.back(), config_, z, mu.node(node));
    }
  }
  if (grid.is_uniform) {
    grid.derivative_at = append(spectral_derivative<Real>(config_.space_axes[2]));
  } else {
    const HermiteOperators operators(v, config_.dissipation.velocity_power);
    const double diffusion_norm =
        grid.has_collisions ? tabulate_collisions(operators, nodes, points) : 0;
    for (const Species& species : config_.plasma.species) {
      const double absorption = species.speed() * config_.absorbed_wavenumber();
      velocity_damping = std::max(velocity_damping, absorption * operators.absorber.norm +
                                                        species.collisions * diffusion_norm);
    }
    grid.couplings_at = append(couplings_of<Real>(operators));
    for (const RingPoint<Real>& point : points)
      mirror_frequency =
          std::max(mirror_frequency, std::abs(point.mirror) * operators.derivative.norm);
  }
  grid.nodes_at = append(nodes);
  grid.rings_at = append(points);
}

/// What is given back has the shape of what the discrete diffusion takes. That keeps the momentum
/// and the energy to rounding, on any nodes.
template <class Real>
double TubeTables::tabulate_collisions(const HermiteOperators& operators,
                                       std::vector<VelocityNode<Real>>& nodes,
                                       std::vector<RingPoint<Real>>& points) {
  const Axis& v = config_.v_axis();
  const Axis& mu = config_.mu_axis();
  const Relaxation flow(operators.diffusion, v_shares, [&](int node) { return v.node(node); });
  const Relaxation heat(operators.diffusion, v_shares,
                        [&](int node) { return std::pow(v.node(node), 2) / 2; });
  for (int node = 0; node < v.points; ++node) {
    nodes[node].flow_shape = flow.rates[node];
    nodes[node].heat_shape = heat.rates[node];
  }
  std::vector<Real> diffusions;
  double norm = 0;
  for (int z = 0; z < grid.z_points; ++z) {
    const double field = config_.line[z].field;
    const NodeMatrix diffusion = mu_diffusion(mu, field);
    diffusions.insert(diffusions.end(), diffusion.entries.begin(), diffusion.entries.end());
    norm = std::max(norm, diffusion.norm);
    const Relaxation across(diffusion, mu_shares[z],
                            [&](int node) { return mu.node(node) * field; });
    const double all = std::reduce(mu_shares[z].begin(), mu_shares[z].end());
    for (int ring = 0; ring < grid.rings(); ++ring) {
      RingPoint<Real>& point = points[grid.table_row(z, ring)];
      point.heat_shape = across.rates[ring % mu.points];
      point.flow_scale = 1 / (all * flow.mean);
      point.heat_scale = 1 / (all * heat.mean + across.mean);
    }
  }
  grid.v_diffusion_at = append(
      std::vector<Real>(operators.diffusion.entries.begin(), operators.diffusion.entries.end()));
  grid.mu_diffusion_at = append(diffusions);
  return operators.diffusion.norm + norm;
}

template void TubeTables::tabulate_nodes<double>();
template void TubeTables::tabulate_nodes<float>();

}  // namespace vlasta::inline models::flux_tube
