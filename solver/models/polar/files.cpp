#include "codelets/polar/moments.hpp"
#include "solver/models/polar/polar_model.hpp"

namespace vlasta::inline models::polar {
namespace {

ArrayLayout mode_count_layout() {
  return list_layout("mode_count", "how many of the modes the run records", "count", 1);
}

}  // namespace

void PolarConfig::keep_choices_of(ArrayReader& checkpoint) {
  if (modes_are_listed) return;
  std::vector<std::vector<int>>& modes = output.modes;
  // Version 0.1 stored no count, and took the first six.
  auto count = static_cast<double>(std::ranges::count_if(modes, [](const std::vector<int>& mode) {
    return 1 <= mode[0] && mode[0] <= 6 && (mode.size() == 1 || mode[1] == 1);
  }));
  const ArrayLayout layout = mode_count_layout();
  if (checkpoint.has(layout.path)) read_whole(checkpoint, layout, std::span(&count, 1));
  modes.resize(std::min(modes.size(), static_cast<std::size_t>(count)));
}

void PolarModel::declare_file(FileKind kind, Archive& file) {
  if (kind != FileKind::checkpoint) {
    file.put(space_layout("phi", "electric potential"), field_->potential());
    if (kind == FileKind::moments) put_moments(file);
    return;
  }
  file.put(mode_count_layout(), {static_cast<double>(config_.output.modes.size())});
  field_->keep(file);
  record_->keep(file);
  if (!file.has("history")) return;
  const std::vector history{&substeps_, &pace_of_flow_, &watch_.first_mass, &watch_.first_energy,
                            &watch_.largest_field_energy};
  file.keep(
      list_layout("history", "what the substeps and the checks remember", "entry", history.size()),
      history);
}

void PolarModel::resume(ArrayReader& checkpoint) {
  next_row_ = step_;
  // Version 0.1 took no substeps.
  const bool has_history = checkpoint.has("history");
  if (!has_history) substeps_ = 1;
  observe(/*is_whole=*/true);
  if (!has_history) pace_of_flow_ = pace_of_flow(0);
}

void PolarModel::put_moments(Archive& file) {
  const std::size_t nodes = tiling().fast.points();
  const auto over_levels = [&, all = moments().later()](bool of_energy) -> LaterValues {
    auto add_up = [=, &levels = mu_levels_, &geometry = geometry_, weights = volumes()] {
      const std::vector<double> values = all();
      std::vector<double> total(nodes);
      for (const double* sums = values.data(); const PolarProblem::MuLevel& level : levels) {
        const double mu = geometry.curvature > 0 ? 0 : level.mu;
        for (std::size_t node = 0; node < nodes; ++node) {
          const double energy = mu * sums[node] + 0.5 * sums[sum_of_speed_squared * nodes + node];
          total[node] += level.weight * (of_energy ? energy : sums[node]);
        }
        sums += geometry.sum_kinds() * nodes;
      }
      for (std::size_t node = 0; !weights.empty() && node < nodes; ++node)
        total[node] /= weights[node % weights.size()];
      return total;
    };
    if (groups() == 1) return add_up;
    std::vector<double> total = leads_group() ? add_up() : std::vector<double>(nodes);
    runtime_.world().sum(total);
    return [total] { return total; };
  };
  file.put(
      space_layout(geometry_.is_kinetic ? "ions/density" : "density", "density of guiding centres"),
      over_levels(false));
  if (geometry_.is_kinetic)
    file.put(space_layout("ions/energy_density", "integral of (v^2/2 + mu B) f"),
             over_levels(true));
}

}  // namespace vlasta::inline models::polar
