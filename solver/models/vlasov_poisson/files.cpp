#include <future>

#include "solver/models/vlasov_poisson/model.hpp"
#include "solver/models/vlasov_poisson/wall_rows.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// Of the axes whose integrals are not plain sums.
void put_weights(std::span<const Axis> axes, const std::string& group, Archive& file) {
  for (const Axis& axis : axes) {
    if (axis.weights.empty()) continue;
    file.put({group + axis.name + "_weight",
              "each node's share of an integral over " + axis.name,
              {},
              coordinates_of({&axis, 1})},
             axis.weights);
  }
}

}  // namespace

void VlasovPoisson::keep_progress(Archive& checkpoint) {
  std::array<double, 3> counts{1.0 * stepping_.count, 1.0 * stepping_.done, 1.0 * stepping_.wanted};
  std::vector<double*> values{&counts[0], &counts[1], &counts[2], &measured_.drive_work};
  for (Measurement::SourceTotals& totals : measured_.sources)
    values.insert(values.end(),
                  {&totals[Measurement::source_energy], &totals[Measurement::sink_energy]});
  for (double& value : balances_.stored()) values.push_back(&value);
  if (!is_within_step()) last_row_ = blank_row();
  for (double& value : last_row_) values.push_back(&value);
  checkpoint.keep(
      list_layout("progress", "substeps, sums of energy, balances, and within a step the last row",
                  "progress_entry", values.size()),
      values);
  stepping_ = {static_cast<int>(counts[0]), static_cast<int>(counts[1]),
               static_cast<int>(counts[2])};
}

void VlasovPoisson::declare_checkpoint(Archive& checkpoint) {
  const std::size_t dimensions = config_.space_axes.size();
  const auto keep = [&](const std::string& path, const char* description, const char* axis,
                        std::span<double> values) {
    checkpoint.keep(list_layout(path, description, axis, values.size()), values);
  };
  checkpoint.keep({"electric_field",
                   "E",
                   {counting("direction", dimensions)},
                   coordinates_of(config_.space_axes)},
                  *field_.tile());
  keep("field_sums", "field energy and modes", "field_sum", measured_.field);
  if (config_.walls)
    keep("wall_sums", "potentials and counts of the walls", "wall_sum", measured_.walls);
  for (std::size_t index = 0; index < species_.size(); ++index) {
    const std::string& name = config_.species[index].name;
    keep(name + "/sums", "integrals of f", "sum", measured_.species[index]);
    if (!config_.has_sources()) continue;
    keep(name + "/tally", "mass from the source and into the sink", "tally_entry",
         std::span(measured_.sources[index]).first(Measurement::source_energy));
  }
  // Version 0.1 took no substeps, and stored no potential.
  if (!checkpoint.has("progress")) return;
  keep_progress(checkpoint);
  checkpoint.keep(space_layout("phi", "electric potential"), *field_.tile(),
                  dimensions * points_of(config_.space_axes));
}

void VlasovPoisson::resume(ArrayReader& checkpoint) {
  measured_step_ = step_;
  if (is_within_step()) begin_step(step_ + 1);
  measured_.time = open_interval_.time = time_at(1);
  if (!checkpoint.has("progress")) {
    add_inflow_to_sums(config_, measured_);
  } else if (config_.time.substeps) {
    stepping_.wanted = *config_.time.substeps;
  }
  if (collected_) std::ranges::copy(collected_in(measured_), collected_->overwrite().begin());
  prepare_sources();
  add_drive(config_.scheme.splitting == Splitting::strang_xvx && step_ > 0 ? time_at(0.5)
                                                                           : time_at(1));
  if (is_within_step()) {
    rows_.push_back(last_row_);
  } else {
    end_step(measured_.time - field_time_);
  }
  for (std::size_t index = 0; index < species_.size(); ++index) {
    if (measured_.species[index][Measurement::min_f] < 0) species_[index].clip();
  }
}

void VlasovPoisson::declare_file(FileKind kind, Archive& file) {
  if (kind == FileKind::checkpoint) return declare_checkpoint(file);
  put_weights(config_.space_axes, "", file);
  for (int index = 0; index < std::ssize(species_); ++index) {
    const std::string group = config_.species[index].name + "/";
    if (kind == FileKind::snapshot) {
      put_weights(config_.species[index].velocity_axes, group, file);
      continue;
    }
    const std::shared_future<Fluid> fluid = std::async(
        std::launch::deferred,
        [&species = config_.species[index], sums = fluid_sums(index, /*at_whole_step=*/true)] {
          return Fluid(species, sums());
        });
    file.put(space_layout(group + "density", "number density"),
             [=] { return fluid.get().density; });
    file.put(space_layout(group + "temperature", "temperature, the mean over the directions"),
             [=] { return fluid.get().temperature; });
    for (std::size_t along = 0; const Axis& axis : config_.space_axes) {
      file.put(space_layout(group + "flow_" + axis.name, "mean velocity along " + axis.name),
               [fluid, along = along++] { return fluid.get().flows[along]; });
    }
  }
  if (kind == FileKind::snapshot && collected_) file.keep(wall_charge_layout(config_), *collected_);
  // Solved afresh, since the field of `strang-xvx` belongs to the half step.
  if (!output_field_) output_field_ = poisson_.make_field();
  solve_poisson(*output_field_);
  file.keep(space_layout("phi", "electric potential"), *output_field_->tile(),
            config_.space_axes.size() * points_of(config_.space_axes));
}

}  // namespace vlasta::inline models::vlasov_poisson
