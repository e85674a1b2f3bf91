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
           {counting("tally_entry", Measurement::source_energy)}},
          std::span<Value>(measured.tallies[index]).first(Measurement::source_energy));
  }
}

ArrayLayout progress_layout(std::size_t size) {
  return {"progress",
          "substeps, sums of energy, balances, and within a step the last row",
          {},
          {counting("progress_entry", size)}};
}

ArrayLayout potential_layout(const Config& config) {
  return {"phi", "electric potential", {}, coordinates_of(config.space_axes)};
}

template <class Value>
std::span<Value> potential_in(const Config& config, std::span<Value> field) {
  const std::size_t points = points_of(config.space_axes);
  return field.subspan(config.space_axes.size() * points, points);
}

/// The sums of a measurement that `progress` holds.
std::vector<double*> energy_sums(Measurement& measured) {
  std::vector<double*> sums{&measured.drive_work};
  for (Measurement::Tally& tally : measured.tallies)
    sums.insert(sums.end(), {&tally[Measurement::source_energy], &tally[Measurement::sink_energy]});
  return sums;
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
  f.visit(force_on(index, substep() / 2), composition_.outer_kick * lagging_substep(), visitor);
}

std::vector<double> VlasovPoisson::progress() {
  std::vector<double> values{1.0 * stepping_.count, 1.0 * stepping_.done, 1.0 * stepping_.wanted};
  for (const double* sum : energy_sums(measured_)) values.push_back(*sum);
  std::ranges::copy(balances_.stored(), std::back_inserter(values));
  if (!is_within_step()) last_row_.assign(make_row(config_, measured_, measured_, {}, 0).size(), 0);
  std::ranges::copy(last_row_, std::back_inserter(values));
  return values;
}

void VlasovPoisson::restore_progress(ArrayReader& checkpoint) {
  std::vector<double> values = progress();
  const ArrayLayout layout = progress_layout(values.size());
  read_whole(checkpoint, layout, values);
  auto next = values.begin();
  for (int* count : {&stepping_.count, &stepping_.done, &stepping_.wanted})
    *count = static_cast<int>(*next++);
  for (double* sum : energy_sums(measured_)) *sum = *next++;
  for (double& value : balances_.stored()) value = *next++;
  last_row_.assign(next, values.end());
  if (config_.time.substeps) stepping_.wanted = *config_.time.substeps;
}

void VlasovPoisson::save(ArrayWriter& checkpoint) {
  const HostView<const double> field = field_.read();
  const std::vector<double> numbers = progress();
  const std::span<const double> phi = potential_in(config_, std::span(field));
  const std::vector<WholeArray> later{{progress_layout(numbers.size()), numbers},
                                      {potential_layout(config_), {phi.begin(), phi.end()}}};
  declare_state(checkpoint);
  for (const WholeArray& array : later) checkpoint.declare(array.layout);
  visit_small_state(
      config_, std::span(field), measured_,
      [&](const ArrayLayout& layout, std::span<const double>) { checkpoint.declare(layout); });
  visit_small_state(config_, std::span(field), measured_,
                    [&](const ArrayLayout& layout, std::span<const double> values) {
                      if (runtime_.world().is_root())
                        checkpoint.write(layout.path, whole_patch(layout, values));
                    });
  write_from_root(runtime_.world(), checkpoint, later);
  for (Distribution& f : species_) {
    for (const StateStrip& strip : f.own_strips())
      write_strip(checkpoint, f.species().name + "/f", strip);
  }
}

void VlasovPoisson::start_from(ArrayReader& source) {
  read_state(source);
  if (!config_.walls) return;
  WallCharges charges{};
  const ArrayLayout layout = wall_charge_layout(config_);
  read_whole(source, layout, charges);
  charge_walls(charges);
}

void VlasovPoisson::read_state(ArrayReader& source) {
  for (Distribution& f : species_) {
    const ArrayLayout layout = phase_layout(config_, f.species());
    for (const StateStrip& strip : f.own_strips()) read_strip(source, layout, strip);
  }
}

void VlasovPoisson::restore(ArrayReader& checkpoint, std::int64_t step) {
  measured_step_ = step;
  // Version 0.1 took no substeps, stored no potential, and its walls' sums were net of the inflow.
  const bool has_progress = checkpoint.has(progress_layout(0).path);
  if (has_progress) restore_progress(checkpoint);
  resume_at(is_within_step() ? step + 1 : step);
  measured_.time = open_interval_.time = time_at(1);
  {
    const HostView<double> field = field_.overwrite();
    visit_small_state(config_, std::span(field), measured_,
                      [&](const ArrayLayout& layout, std::span<double> values) {
                        read_whole(checkpoint, layout, values);
                      });
    const ArrayLayout phi = potential_layout(config_);
    if (has_progress) read_whole(checkpoint, phi, potential_in(config_, std::span(field)));
  }
  if (!has_progress) add_inflow_to_sums(config_, measured_);
  for (Buffer* collected : poisson_.collected())
    std::ranges::copy(collected_in(measured_), collected->overwrite().begin());
  prepare_supplies();
  add_drive(config_.scheme.splitting == Splitting::strang_xvx && step_ > 0 ? time_at(0.5)
                                                                           : time_at(1));
  if (is_within_step()) {
    rows_.push_back(last_row_);
  } else {
    end_step(measured_.time - field_time_);
  }
  read_state(checkpoint);
  for (std::size_t index = 0; index < species_.size(); ++index) {
    if (measured_.species[index][Measurement::min_f] < 0) clip_start(index);
  }
}

/// Solved afresh, since the field of `strang-xvx` belongs to the half step.
void VlasovPoisson::write_potential(ArrayWriter& file) {
  const ArrayLayout layout = potential_layout(config_);
  file.declare(layout);
  Buffer field(poisson_.field_size());
  solve_poisson(field);
  const HostView<const double> values = field.read();
  if (!runtime_.world().is_root()) return;
  file.write("phi", whole_patch(layout, potential_in(config_, std::span(values))));
}

void VlasovPoisson::write_snapshot(ArrayWriter& file) {
  std::vector<WholeArray> small;
  add_weights(config_.space_axes, "", small);
  for (const SpeciesConfig& species : config_.species)
    add_weights(species.velocity_axes, species.name + "/", small);
  for (Buffer* collected : poisson_.collected()) {
    const HostView<const double> sums = collected->read();
    small.push_back({wall_charge_layout(config_), {sums[0], sums[1]}});
  }
  declare_state(file);
  for (const WholeArray& array : small) file.declare(array.layout);
  write_potential(file);
  write_from_root(runtime_.world(), file, small);
  write_state(file);
}

void VlasovPoisson::write_moments(ArrayWriter& file) {
  std::vector<WholeArray> arrays;
  for (int index = 0; Distribution & f : species_) {
    const Fluid fluid = fluid_of(runtime_, f, config_.space_axes, force_on(index++, substep() / 2),
                                 composition_.outer_kick * lagging_substep());
    std::ranges::move(fluid.arrays(f.species().name, config_.space_axes),
                      std::back_inserter(arrays));
  }
  add_weights(config_.space_axes, "", arrays);
  for (const WholeArray& array : arrays) file.declare(array.layout);
  write_potential(file);
  write_from_root(runtime_.world(), file, arrays);
}

}  // namespace vlasta
