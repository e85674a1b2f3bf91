#include <algorithm>

#include "codelets/polar/moments.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/polar/polar_model.hpp"

namespace vlasta {
namespace {

ArrayLayout mode_count_layout() {
  return {"mode_count", "how many of the modes the run records", {}, {counting("count", 1)}};
}

ArrayLayout polar_history_layout(std::size_t size) {
  return {"history", "what the substeps and the checks remember", {}, {counting("entry", size)}};
}

}  // namespace

void keep_modes_of(ArrayReader& checkpoint, Config& config) {
  if (config.polar->modes_are_listed) return;
  std::vector<std::vector<int>>& modes = config.output.modes;
  // Version 0.1 stored no count, and took the first six.
  auto count = static_cast<double>(std::ranges::count_if(modes, [](const std::vector<int>& mode) {
    return 1 <= mode[0] && mode[0] <= 6 && (mode.size() == 1 || mode[1] == 1);
  }));
  const ArrayLayout layout = mode_count_layout();
  if (checkpoint.has(layout.path)) read_whole(checkpoint, layout, std::span(&count, 1));
  modes.resize(std::min(modes.size(), static_cast<std::size_t>(count)));
}

std::vector<ArrayLayout> PolarModel::state_layouts() const {
  if (geometry_.is_kinetic) return {phase_layout(config_, config_.species[0])};
  return {{"density", "density of guiding centres", {}, coordinates_of(config_.space_axes)}};
}

std::vector<StateStrip> PolarModel::strips_in_state(int ring) const {
  std::vector<StateStrip> own = strips(ring);
  for (StateStrip& strip : own) strip.first_row += ring * geometry_.v.points;
  return own;
}

void PolarModel::visit_state(int /*index*/, const StateVisitor& visitor) {
  if (!geometry_.is_kinetic && !runtime_.world().is_root()) return;
  for (int ring = 0; ring < geometry_.rings(); ++ring) {
    for (const StateStrip& strip : strips_in_state(ring)) {
      if (!strip.tiles.empty() && visitor.wants(strip.columns())) visitor.use(strip);
    }
  }
}

std::array<double*, 5> PolarModel::history() {
  return {&substeps_, &pace_of_flow_, &watch_.first_mass, &watch_.first_energy,
          &watch_.largest_field_energy};
}

bool PolarModel::restore_history(ArrayReader& checkpoint) {
  std::vector<double> values(history().size());
  const ArrayLayout layout = polar_history_layout(values.size());
  // Version 0.1 took no substeps.
  substeps_ = 1;
  if (!checkpoint.has(layout.path)) return false;
  read_whole(checkpoint, layout, values);
  for (int index = 0; double* entry : history()) *entry = values[index++];
  return true;
}

void PolarModel::save(ArrayWriter& checkpoint) {
  WholeArray past{polar_history_layout(history().size()), {}};
  for (const double* entry : history()) past.values.push_back(*entry);
  const WholeArray modes{mode_count_layout(), {static_cast<double>(config_.output.modes.size())}};
  checkpoint.declare(modes.layout);
  checkpoint.declare(past.layout);
  declare_state(checkpoint);
  write_state(checkpoint);
  write_from_root(runtime_.world(), checkpoint, {modes, past});
}

WholeArray PolarModel::potential() {
  return {{"phi", "electric potential", {}, coordinates_of(config_.space_axes)},
          field_.potential()};
}

void PolarModel::write_snapshot(ArrayWriter& file) {
  const WholeArray phi = potential();
  file.declare(phi.layout);
  declare_state(file);
  write_state(file);
  write_from_root(runtime_.world(), file, {phi});
}

void PolarModel::write_moments(ArrayWriter& file) {
  std::vector<WholeArray> arrays{potential()};
  const auto add = [&](const char* path, const char* description, double of_one, double of_mu,
                       double of_speed_squared) {
    WholeArray array{{path, description, {}, coordinates_of(config_.space_axes)},
                     std::vector<double>(tiling().fast.points())};
    for (int slab = 0; slab < cuts_.count(); ++slab) {
      double* values = &array.values[cuts_.slabs[slab].begin * geometry_.grid.plane()];
      for (int index = 0; const PolarProblem::Ring& ring : field_.kernel().problem().rings) {
        const HostView<const double> sums = moments(slab, index++).read();
        const std::size_t nodes = sums.size() / slab_sums;
        for (std::size_t node = 0; node < nodes; ++node) {
          values[node] +=
              ring.weight * ((of_one + of_mu * ring.mu) * sums[node] +
                             of_speed_squared * sums[sum_of_speed_squared * nodes + node]);
        }
      }
    }
    arrays.push_back(std::move(array));
  };
  add(geometry_.is_kinetic ? "ions/density" : "density", "density of guiding centres", 1, 0, 0);
  if (geometry_.is_kinetic) add("ions/energy_density", "integral of (v^2/2 + mu) f", 0, 1, 0.5);
  for (const WholeArray& array : arrays) file.declare(array.layout);
  write_from_root(runtime_.world(), file, arrays);
}

}  // namespace vlasta
