#include "solver/models/vlasov_poisson/fields.hpp"

#include "codelets/displacement/total_field.hpp"
#include "codelets/irregular/wall_sums.hpp"
#include "codelets/reduction/currents.hpp"
#include "solver/models/vlasov_poisson/field_rows.hpp"
#include "solver/models/vlasov_poisson/initial_fields.hpp"
#include "solver/models/vlasov_poisson/wall_rows.hpp"

namespace vlasta::inline models::vlasov_poisson {

Fields::Fields(const Context& context, const VlasovConfig& config, std::deque<Species>& species)
    : context_(context),
      config_(config),
      species_(species),
      poisson_(context, config.space_axes, config.output.modes, field_walls(config),
               boltzmann_electrons(config)),
      electrostatic_(poisson_.make_field()) {
  if (config.is_electromagnetic)
    maxwell_.emplace(context, config.space_axes, config.velocity_dimensions,
                     config.field.light_speed, config.output.modes);
  if (!config.drive.empty()) drive_.emplace(context, config, species);
  if (drive_ || config.is_magnetised() ||
      std::cmp_greater(config.velocity_dimensions, config.space_axes.size()))
    total_ = make_total();
  if (config.walls) collected_.emplace(wall_measurement_size(config) - wall_count);
  if (field_terms_size(config) > 0) terms_.emplace(field_terms_size(config));
}

DistributedArray Fields::make_total() const {
  const int axes = config_.velocity_dimensions;
  return {context_, "total field",
          Tiling::of_field(config_.space_axes, electrostatic_.tiling().fast,
                           config_.is_magnetised() ? FieldArrays::count_for(axes) : axes)};
}

void Fields::start_waves(const std::vector<double>& fields) {
  maxwell_->start(fields, *terms_);
  has_waves_ = true;
}

void Fields::before_drift() {
  fluxes_.clear();
  for (Species& species : species_) {
    if (maxwell_) fluxes_.push_back(&species.fluxes->of_f());
    if (species.fluxes) species.fluxes->forget();
  }
}

void Fields::after_drift(double dt) {
  if (!maxwell_) return;
  for (Species& species : species_) fluxes_.push_back(&species.fluxes->of_f());
  std::vector<double> weights(fluxes_.size());
  for (std::size_t index = 0; index < weights.size(); ++index)
    weights[index] = config_.species[index % species_.size()].charge / 2;
  maxwell_->advance(dt, fluxes_, weights, *terms_);
}

void Fields::solve_poisson(const DistributedArray& field, double time,
                           std::optional<Buffer>& terms) {
  std::vector<double> charges;
  Buffers densities;
  for (Species& species : species_) {
    charges.push_back(species.config.charge * cell_volume(species.config.velocity_axes));
    densities.push_back(&species.space.moments());
  }
  poisson_.solve(
      charges, densities, field,
      {one_or_none(collected_), potentials_at(config_, time), terms ? &*terms : nullptr});
}

void Fields::add_up(double time, double substep) {
  if (total_)
    add(electrostatic_, drive_ ? Buffers{&drive_->at(time)} : Buffers{}, substep, true, *total_);
}

void Fields::add(const DistributedArray& electrostatic, const Buffers& drive, double substep,
                 bool has_external, const DistributedArray& sum) {
  const int axes = config_.velocity_dimensions;
  SumFields codelet{
      {points_of(config_.space_axes), static_cast<int>(config_.space_axes.size()), axes},
      sum.tiling().slow.points()};
  for (int component = axes; has_external && component < codelet.components; ++component)
    codelet.outline.constants[component] =
        config_.field.external_b.at(component + max_group_axes - codelet.components);
  context_.runtime.submit(sum.row_options(0), codelet, *electrostatic.tile(), drive,
                          has_waves_ ? Buffers{&maxwell_->fields(substep)} : Buffers{},
                          *sum.tile());
}

double Fields::strongest_magnetic_field() const {
  return maxwell_ ? strongest_b(config_, total_->tile()->read())
                  : config_.field.external_strength();
}

void Fields::keep_waves(Archive& checkpoint) {
  if (!maxwell_) return;
  maxwell_->keep(checkpoint);
  has_waves_ = true;
}

void Fields::declare_output(FileKind kind, Archive& file, double time) {
  // Solved afresh, since the field of `strang-xvx` belongs to the half step.
  if (!shown_electrostatic_) shown_electrostatic_ = poisson_.make_field();
  Buffer& shown = *shown_electrostatic_->tile();
  if (config_.field.boltzmann) {
    if (!shown_terms_) shown_terms_.emplace(terms_->size());
    context_.runtime.submit(context_.small_task("field"),
                            JoinBlocks{{0, static_cast<int>(shown.size())}, 1},
                            Buffers{electrostatic_.tile()}, shown);
  }
  solve_poisson(*shown_electrostatic_, time, shown_terms_);
  const std::size_t points = points_of(config_.space_axes);
  const auto keep = [&](const std::string& name, const std::string& description, Buffer& buffer,
                        std::size_t array) {
    file.keep({name, description, {}, coordinates_of(config_.space_axes)}, buffer, array * points);
  };
  keep("phi", "electric potential", shown, config_.space_axes.size());

  Names names = field_components(config_.velocity_dimensions);
  if (has_waves_) {
    if (!shown_total_) shown_total_ = make_total();
    add(*shown_electrostatic_, {}, 0, false, *shown_total_);
  } else {
    names.resize(kind == FileKind::moments && !maxwell_ ? config_.space_axes.size() : 0);
  }
  for (std::size_t array = 0; const std::string& name : names) {
    keep(name,
         (name[0] == 'e' ? "the plasma's electric field along "
                         : "the plasma's magnetic field along ") +
             name.substr(1),
         has_waves_ ? *shown_total_->tile() : shown, array++);
  }
}

}  // namespace vlasta::inline models::vlasov_poisson
