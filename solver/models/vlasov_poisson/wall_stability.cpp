#include "solver/models/vlasov_poisson/wall_stability.hpp"

#include <fmt/format.h>

#include "codelets/pca/blas.hpp"
#include "codelets/sweep/plan.hpp"
#include "runtime/buffer.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// The drift next to one wall, as a matrix. Beyond its first cells the line goes on evenly.
class WallDrift {
 public:
  WallDrift(const VlasovConfig& config, int side) : plan_(plan_for(config, side)) {}

  /// The most that so many drifts, each by `distance` away from the wall, make of an error of 1.
  double growth(double distance, std::int64_t drifts) const {
    std::vector<double> power = matrix_of(-distance / cell_);
    std::vector<double> square(power.size());
    Cpu host;
    for (std::int64_t done = 1;
         done < drifts && largest_in(power) > 1e-3 && largest_in(power) < 1e9; done *= 2) {
      const pca::Matrix factor{power.data(), points, points};
      pca::multiply(host, {square.data(), points, points}, factor, factor);
      power.swap(square);
    }
    return largest_in(power);
  }

 private:
  static constexpr int own_cells = 24;
  static constexpr int points = own_cells + 16;

  static double largest_in(const std::vector<double>& values) {
    return std::abs(std::ranges::max(values, {}, [](double value) { return std::abs(value); }));
  }

  SweepPlan plan_for(const VlasovConfig& config, int side) {
    const Axis& x = config.space_axes[0];
    std::vector<double> nodes{0};
    for (int node = 1; node < points; ++node) {
      const int cell = std::min({node, own_cells, x.points - 1});
      const int end = side == 0 ? cell : x.points - cell;
      nodes.push_back(nodes.back() + x.node(end) - x.node(end - 1));
    }
    cell_ = nodes.back() / (points - 1);
    for (double& node : nodes) node /= cell_;
    IrregularGroup group;
    group.shapes[0] = LineShape{points, {LineEnd::absorbing, LineEnd::absorbing}, nodes, 0, true};
    const SweptAxis axis{
        .points = points, .periodic = false, .kept = {0, points}, .period = 0, .spline = {}};
    return {config.scheme.interpolation, {&axis, 1}, {}, 0, Precision::float64, group};
  }

  std::vector<double> matrix_of(double cells) const {
    const StripShape shape{{0, points}, points, 1, points};
    const std::vector<double> rates(points, cells);
    const Sweep work = plan_.bind(plan_.tables().data(), {{rates.data()}, {1}});
    const HostMemory scratch(cpu_sweep_scratch(work, shape));
    Cpu host{scratch.values()};
    std::vector<double> matrix(std::size_t{points} * points);
    for (std::size_t node = 0; node < points; ++node) matrix[node * points + node] = 1;
    sweep(host, work, shape.with([&](int) { return matrix.data(); }), {});
    return matrix;
  }

  double cell_ = 0;
  SweepPlan plan_;
};

/// Of the slowest velocities, and of a sample of the rest whose shifts differ by under 1%.
double worst_growth(const WallDrift& drift, const VlasovConfig& config, const Axis& vx, int side) {
  const int halves = config.scheme.splitting == Splitting::strang_xvx ? 2 : 1;
  const int still = vx.nearest_node(0);
  double worst = 0;
  for (int apart = 0; apart < vx.points; apart += 1 + apart / 128) {
    for (const int node : {still - apart, still + apart}) {
      if (node < 0 || node >= vx.points) continue;
      const double distance = (side == 0 ? 1 : -1) * vx.node(node) * config.time.dt / halves;
      worst = std::max(worst, drift.growth(distance, halves * config.time.steps));
    }
  }
  return worst;
}

}  // namespace

void check_wall_stability(const VlasovConfig& config) {
  constexpr double most_growth = 1000;
  if (config.checks.waives("wall_spacing")) return;
  for (int side = 0; config.walls && !config.space_axes[0].is_uniform() && side < 2; ++side) {
    if (config.walls->sides[side].reflects) continue;
    const WallDrift drift(config, side);
    for (const SpeciesConfig& species : config.species) {
      if (worst_growth(drift, config, species.velocity_axes[0], side) <= most_growth) continue;
      refuse_unsound(
          config, "wall_spacing",
          fmt::format(
              "grid.x: the cells next to the {} wall vary so abruptly that errors would grow "
              "over {} times there in this run. Change the spacing more gradually",
              side == 0 ? "left" : "right", most_growth));
    }
  }
}

}  // namespace vlasta::inline models::vlasov_poisson
