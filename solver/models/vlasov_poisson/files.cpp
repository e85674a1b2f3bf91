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

void VlasovPoisson::fill_from(ArrayReader& snapshot) {
  TaskModel::fill_from(snapshot);
  first_step_ = step_;
  measured_step_ = step_ - 1;
  measured_.time = open_interval_.time = time_at(1);
  if (config_.walls) {
    WallCharges charges{};
    read_whole(snapshot, wall_charge_layout(config_), charges);
    charge_walls(charges);
  }
  if (!snapshot.has("bz")) return;
  std::vector<double> fields;
  for (const std::string& name : field_components(config_.velocity_dimensions)) {
    const std::size_t first = fields.size();
    fields.resize(first + points_of(config_.space_axes));
    read_whole(snapshot, space_layout(name, ""), std::span(fields).subspan(first));
  }
  fields_.start_waves(fields);
}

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
                  *fields_.electrostatic().tile());
  keep("field_sums", "field energy and modes", "field_sum", measured_.field);
  if (fields_.terms())
    keep("field_terms", "sums of the waves, or of Boltzmann electrons", "field_term",
         measured_.terms);
  fields_.keep_waves(checkpoint);
  if (checkpoint.is_read() ? checkpoint.has("is_whole") : step_ > 0 && step_ == first_step_) {
    std::array flag{1.0};
    keep("is_whole", "f was given at this step, and lacks no kick", "flag", flag);
    first_step_ = step_;
  }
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
  checkpoint.keep(space_layout("phi", "electric potential"), *fields_.electrostatic().tile(),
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
  if (auto& collected = fields_.collected()) {
    std::ranges::copy(collected_in(measured_), collected->overwrite().begin());
    // The field ends with the walls' potentials, which a record may read before the next solve.
    const HostView<double> field = fields_.electrostatic().tile()->overwrite();
    const std::size_t first = (config_.space_axes.size() + 1) * points_of(config_.space_axes) +
                              2 * config_.output.modes.size();
    std::ranges::copy_n(measured_.walls.begin(), 2, field.subspan(first).begin());
  }
  if (auto& terms = fields_.terms()) std::ranges::copy(measured_.terms, terms->overwrite().begin());
  prepare_sources();
  const bool field_lags = config_.scheme.splitting == Splitting::strang_xvx && step_ > first_step_;
  make_force(time_at(field_lags ? 0.5 : 1));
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
  if (kind == FileKind::snapshot) {
    for (const SpeciesConfig& species : config_.species)
      put_weights(species.velocity_axes, species.name + "/", file);
    if (auto& collected = fields_.collected()) file.keep(wall_charge_layout(config_), *collected);
  } else {
    declare_moments(file);
  }
  fields_.declare_output(kind, file, time_at(1));
}

void VlasovPoisson::declare_moments(Archive& file) {
  const auto later = [](auto work) {
    return std::async(std::launch::deferred, std::move(work)).share();
  };
  std::vector<std::shared_future<Fluid>> fluids;
  for (int index = 0; const SpeciesConfig& species : config_.species) {
    const auto put = [&](const std::string& name, const std::string& description,
                         LaterValues values) {
      file.put(space_layout(species.name + "/" + name, description), std::move(values));
    };
    const auto fluid =
        fluids.emplace_back(later([&species, sums = fluid_sums(index++, /*at_whole_step=*/true)] {
          return Fluid(species, sums());
        }));
    put("density", "number density", [=] { return fluid.get().density; });
    put("temperature", "temperature, the mean over the directions",
        [=] { return fluid.get().temperature; });
    for (int axis = 0; axis < config_.velocity_dimensions; ++axis)
      put("flow_" + space_axis_names[axis], "mean velocity along " + space_axis_names[axis],
          [=] { return fluid.get().flows[axis]; });
    if (!config_.output.higher_moments) continue;

    const auto [sums, entropy] = higher_sums(index - 1);
    const auto higher = later([&species, sums = sums] { return HigherMoments(species, sums()); });
    for (int axis = 0, pair = 0; axis < config_.velocity_dimensions; ++axis) {
      const std::string& name = space_axis_names[axis];
      put("heat_flux_" + name, "flux of thermal energy along " + name,
          [=] { return higher.get().heat_fluxes[axis]; });
      for (int other = axis; other < config_.velocity_dimensions; ++other, ++pair)
        put("pressure_" + name + space_axis_names[other], "pressure tensor",
            [=] { return higher.get().pressures[pair]; });
    }
    put("entropy", "integral of -f ln f over the velocities", entropy);
  }
  for (int axis = 0; axis < config_.velocity_dimensions; ++axis) {
    file.put(space_layout("j" + space_axis_names[axis],
                          "current density along " + space_axis_names[axis]),
             [&config = config_, fluids, axis] {
               std::vector<double> current(points_of(config.space_axes));
               for (std::size_t index = 0; const SpeciesConfig& species : config.species) {
                 const Fluid& fluid = fluids[index++].get();
                 for (std::size_t at = 0; at < current.size(); ++at)
                   current[at] += species.charge * fluid.density[at] * fluid.flows[axis][at];
               }
               return current;
             });
  }
}

}  // namespace vlasta::inline models::vlasov_poisson
