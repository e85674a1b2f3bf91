#include <algorithm>

#include "solver/models/grids.hpp"
#include "solver/models/state_files.hpp"
#include "solver/models/vlasov_poisson/fluid.hpp"
#include "solver/models/vlasov_poisson/model.hpp"
#include "solver/models/vlasov_poisson/wall_rows.hpp"

namespace vlasta {
namespace {

/// Calls `visit(layout, values)` for each array of a checkpoint that every rank holds whole.
template <class Value, class Visit>
void visit_small_state(const Config& config, std::span<Value> field, Measurement& measured,
                       const Visit& visit) {
  const std::vector<Coordinate> space = coordinates_of(config.space_axes);
  visit({"electric_field", "E", {counting("direction", space.size())}, space},
        field.first(space.size() * points_of(config.space_axes)));
  visit(
      {"field_sums", "field energy and modes", {}, {counting("field_sum", measured.field.size())}},
      std::span<Value>(measured.field));
  if (config.walls) {
    visit({"wall_sums",
           "potentials and counts of the walls",
           {},
           {counting("wall_sum", measured.walls.size())}},
          std::span<Value>(measured.walls));
  }
  for (std::size_t index = 0; index < config.species.size(); ++index) {
    visit({config.species[index].name + "/sums",
           "integrals of f",
           {},
           {counting("sum", Measurement::entries)}},
          std::span<Value>(measured.species[index]));
    if (measured.tallies.empty()) continue;
    visit({config.species[index].name + "/tally",
           "mass from the source and into the sink",
           {},
           {counting("tally_entry", tally_size)}},
          std::span<Value>(measured.tallies[index]));
  }
}

/// Of the axes whose integrals are not plain sums.
void add_weights(std::span<const Axis> axes, const std::string& group,
                 std::vector<WholeArray>& arrays) {
  for (const Axis& axis : axes) {
    if (axis.weights.empty()) continue;
    arrays.push_back({{group + axis.name + "_weight",
                       "each node's share of an integral over " + axis.name,
                       {},
                       coordinates_of({&axis, 1})},
                      axis.weights});
  }
}

}  // namespace

std::vector<ArrayLayout> VlasovPoisson::state_layouts() const {
  std::vector<ArrayLayout> layouts;
  for (const SpeciesConfig& species : config_.species)
    layouts.push_back(phase_layout(config_, species));
  return layouts;
}

void VlasovPoisson::visit_state(int index, const StateVisitor& visitor) {
  Distribution& f = species_[index];
  f.visit(force_on(index, config_.time.dt / 2), pending_kick(config_, step_), visitor);
}

void VlasovPoisson::save(ArrayWriter& checkpoint) {
  const HostView<const double> field = field_.read();
  declare_state(checkpoint);
  visit_small_state(
      config_, std::span(field), measured_,
      [&](const ArrayLayout& layout, std::span<const double>) { checkpoint.declare(layout); });
  visit_small_state(config_, std::span(field), measured_,
                    [&](const ArrayLayout& layout, std::span<const double> values) {
                      if (runtime_.world().is_root())
                        checkpoint.write(layout.path, whole_patch(layout, values));
                    });
  for (Distribution& f : species_) {
    for (const StateStrip& strip : f.own_strips())
      write_strip(checkpoint, f.species().name + "/f", strip);
  }
}

void VlasovPoisson::start_from(ArrayReader& source) {
  for (Distribution& f : species_) {
    const ArrayLayout layout = phase_layout(config_, f.species());
    for (const StateStrip& strip : f.own_strips()) read_strip(source, layout, strip);
  }
}

void VlasovPoisson::restore(ArrayReader& checkpoint, std::int64_t step) {
  measured_step_ = step;
  row_is_due_ = true;
  resume_at(step);
  {
    const HostView<double> field = field_.overwrite();
    visit_small_state(config_, std::span(field), measured_,
                      [&](const ArrayLayout& layout, std::span<double> values) {
                        checkpoint.read(layout, whole_patch(layout, values));
                      });
  }
  for (Buffer* collected : poisson_.collected())
    std::ranges::copy(collected_in(measured_), collected->overwrite().begin());
  add_drive(time_at(1));
  start_from(checkpoint);
}

/// Solved afresh, since the field of `strang-xvx` belongs to the half step.
void VlasovPoisson::write_potential(ArrayWriter& file) {
  const ArrayLayout layout{"phi", "electric potential", {}, coordinates_of(config_.space_axes)};
  file.declare(layout);
  Buffer field(poisson_.field_size());
  solve_poisson(field);
  const std::size_t points = points_of(config_.space_axes);
  const HostView<const double> values = field.read();
  if (!runtime_.world().is_root()) return;
  file.write("phi",
             whole_patch(layout, values.subspan(config_.space_axes.size() * points, points)));
}

void VlasovPoisson::write_snapshot(ArrayWriter& file) {
  std::vector<WholeArray> weights;
  add_weights(config_.space_axes, "", weights);
  for (const SpeciesConfig& species : config_.species)
    add_weights(species.velocity_axes, species.name + "/", weights);
  declare_state(file);
  for (const WholeArray& array : weights) file.declare(array.layout);
  write_potential(file);
  write_from_root(runtime_.world(), file, weights);
  write_state(file);
}

void VlasovPoisson::write_moments(ArrayWriter& file) {
  std::vector<WholeArray> arrays;
  for (int index = 0; Distribution & f : species_) {
    std::ranges::move(
        fluid_moments(runtime_, f, config_.space_axes, force_on(index++, config_.time.dt / 2),
                      pending_kick(config_, step_)),
        std::back_inserter(arrays));
  }
  add_weights(config_.space_axes, "", arrays);
  for (const WholeArray& array : arrays) file.declare(array.layout);
  write_potential(file);
  write_from_root(runtime_.world(), file, arrays);
}

}  // namespace vlasta
