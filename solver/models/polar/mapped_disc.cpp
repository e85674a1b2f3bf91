#include <fmt/format.h>

#include "codelets/polar/moment_codelets.hpp"
#include "solver/array/host_fill.hpp"
#include "solver/base/input_error.hpp"
#include "solver/models/polar/guiding_centre.hpp"
#include "solver/operators/mapped_field.hpp"

namespace vlasta::inline models::polar {

namespace {

/// Guiding centres on a mapped disc move as on a circle, in the flow that their field gives.
class MappedDisc final : public GuidingCentre {
 public:
  MappedDisc(const ModelContext& context, const PolarConfig& config)
      : GuidingCentre(context, config),
        map_(config.mapped->problem.map),
        stretches_(volumes()),
        areas_(areas()) {}

  std::vector<CaseNote> closing_notes() const override {
    if (!steady_factor_) return {};
    return {{"steady", fmt::format("the first density had {:.10g} times initial.steady.density",
                                   *steady_factor_)}};
  }

 private:
  std::vector<double> volumes() const override {
    std::vector<double> sizes = map_.stretches();
    for (double& stretch : sizes) stretch = std::abs(stretch);
    return sizes;
  }

  std::vector<double> areas() const {
    std::vector<double> all = volumes();
    const std::vector<double> radial = map_.areas();
    for (std::size_t node = 0; node < all.size(); ++node) all[node] *= radial[node % radial.size()];
    return all;
  }

  void sum_row(const PartWriter& writer, int /*level*/, const TileRow& row, int first_node,
               Buffer& sums) override {
    writer.submit(row.options, SumOverV{row.shape, 0, first_node}, row.tiles, velocities(),
                  Buffers{&stretches_}, sums);
  }

  void solve_midpoint(const DistributedArray& plane) override {
    sum_moments(0, plane);
    solve_field({.is_midpoint = true});
  }

  void restore_mass(const Buffers& earlier) override {
    advection_.restore_mass(density_.rows(), areas_, earlier, Weighing::by_areas);
  }

  void declare_mesh(Archive& file) override {
    for (const auto& [name, coordinate] :
         {std::pair("x", &config_.mapped->x), std::pair("y", &config_.mapped->y)})
      file.put(space_layout(name, "Cartesian coordinate of each node"),
               [this, of = coordinate] { return sampled(*of, config_.space_axes); });
  }

  void fill() override {
    std::vector<double> density = sampled(config_.initial, config_.space_axes);
    if (config_.mapped->steady)
      std::ranges::transform(density, steady_density(*config_.mapped->steady), density.begin(),
                             std::plus());
    set_density(density);
    field().start_afresh();
  }

  void set_density(const std::vector<double>& density) {
    fill_on_host(
        density_.rows(),
        [&](int, std::span<double> values) { std::ranges::copy(density, values.begin()); }, 1);
  }

  /// Solves for the density of a potential, scales the result to its peak, and repeats.
  std::vector<double> steady_density(const MappedConfig::Steady& steady) {
    const PolarGrid& grid = geometry().grid;
    Axis potential{"phi", static_cast<int>(grid.plane()), 0, 1};
    for (int node = 0; node < potential.points; ++node)
      potential.nodes.push_back(steady.phi_max *
                                (1 - std::pow(node % grid.radii / (grid.radii - 1.0), 2)));
    for (int round = 0; round < 1000; ++round) {
      std::vector<double> density = sampled(steady.density, {&potential, 1});
      set_density(density);
      sum_moments(0, density_);
      solve_field({});
      const double factor =
          steady.phi_max / map_.largest_value(dynamic_cast<MappedField&>(field()).coefficients());
      if (!(factor > 0) || !std::isfinite(factor))
        throw InputError(
            fmt::format("{}: this density gives a potential that is nowhere positive. Let it be "
                        "positive for phi from 0 to phi_max",
                        steady.density.origin));
      double change = 0;
      for (std::size_t node = 0; const double value : field().potential()()) {
        // The wall's 0 may come as a rounding below it, which a root would not take.
        const double scaled =
            std::abs(value) * factor < 1e-12 * steady.phi_max ? 0 : value * factor;
        change =
            std::max(change, std::abs(scaled - std::exchange(potential.nodes[node++], scaled)));
      }
      if (change > 1e-10 * steady.phi_max) continue;
      steady_factor_ = factor;
      for (double& value : density) value *= factor;
      return density;
    }
    throw InputError(
        fmt::format("{}: no steady state has been found in 1000 rounds. Choose a density that "
                    "rises with phi, and less steeply",
                    steady.density.origin));
  }

  const DiscMap& map_;
  Buffer stretches_;
  Buffer areas_;
  std::optional<double> steady_factor_;
};

}  // namespace

std::unique_ptr<PolarModel> make_mapped_disc(const ModelContext& context,
                                             const PolarConfig& config) {
  return std::make_unique<MappedDisc>(context, config);
}

}  // namespace vlasta::inline models::polar
