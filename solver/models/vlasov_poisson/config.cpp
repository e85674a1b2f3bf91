#include "solver/models/vlasov_poisson/config.hpp"

#include "solver/base/input_error.hpp"
#include "solver/config/samples.hpp"
#include "solver/config/timed.hpp"
#include "solver/models/registry.hpp"
#include "solver/models/vlasov_poisson/deck.hpp"
#include "solver/models/vlasov_poisson/read_axes.hpp"
#include "solver/models/vlasov_poisson/soundness.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

OutputOffer output_offer(const std::vector<Axis>& space_axes, int velocity_axes) {
  const std::array<std::vector<std::vector<int>>, 3> lowest_modes{
      {{{1}, {2}, {3}, {4}},
       {{1, 0}, {0, 1}, {1, 1}, {1, -1}, {2, 0}, {0, 2}},
       {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}}};
  OutputOffer offer{space_axes, lowest_modes.at(space_axes.size() - 1), {}, true, true};
  for (std::size_t d = 0; d < space_axes.size(); ++d)
    offer.slices.push_back({space_axis_names[d], velocity_axis_names[d]});
  if (std::cmp_greater(velocity_axes, space_axes.size()))
    offer.slices.push_back(
        {velocity_axis_names[velocity_axes - 2], velocity_axis_names[velocity_axes - 1]});
  return offer;
}

std::vector<Expression> read_drive(const Setting& table, const VlasovConfig& config) {
  Names keys = field_components(max_group_axes);
  keys.resize(config.velocity_dimensions);
  table.allow(keys);
  std::vector<Expression> components;
  for (const std::string& key : keys)
    components.push_back(read_timed(table.optional(key, 0.0), config.space_axes));
  return components;
}

void read_scheme(const Setting& table, VlasovConfig& config) {
  table.allow({"interpolation", "splitting", "precision", "limiter"});
  config.scheme.interpolation = read_interpolation(table);
  config.scheme.splitting = static_cast<Splitting>(
      table.optional("splitting", "strang").choice({"strang", "strang-xvx", "order4", "order6"}));
  config.precision = read_precision(table);
}

/// Whether a sample of the initial f shows it falling to almost nothing from one point in space to
/// the next.
bool starts_beside_vacuum(const VlasovConfig& config, const SpeciesConfig& species) {
  const std::optional<Expression>& f = species.density ? species.density : species.distribution;
  const std::vector<Axis> axes = species.density ? config.space_axes : phase_axes(config, species);
  double largest = 0;
  double highest_front = 0;
  for (std::size_t along = 0; f && along < config.space_axes.size(); ++along) {
    const Axis& axis = axes[along];
    const int lines = axes.size() == 1 ? 1 : std::clamp((1 << 16) / axis.points, 1, 64);
    std::vector<double> line(axis.points);
    for (int sample = 0; sample < lines; ++sample) {
      try {
        f->sample(sample_line(axes, axis, sample), 0, line);
      } catch (const InputError&) {
        return false;  // Filling f names the first node at fault.
      }
      for (int node = axis.boundary == Boundary::periodic ? 0 : 1; node < axis.points; ++node) {
        const auto [low, high] =
            std::minmax(line[node], line[node == 0 ? axis.points - 1 : node - 1]);
        largest = std::max(largest, high);
        if (std::abs(low) < high / 20) highest_front = std::max(highest_front, high);
      }
    }
  }
  return highest_front > largest / 4;
}

bool walls_do_work(const VlasovConfig& config) {
  if (config.walls && config.field.boltzmann) return true;
  const std::vector<Expression> held = wall_potentials(config);
  return held.size() == 2 &&
         (std::ranges::any_of(held, depends_on_time) || held[0].value() != held[1].value());
}

/// Ripples would count as a negative flux into a wall, and are all there is beside a front.
bool read_limiter(const Setting& scheme, const VlasovConfig& config) {
  if (const auto limiter = scheme.unless_auto("limiter"))
    return limiter->choice({"none", "positive"}) == 1;
  return (config.walls && config.walls->any_absorbs()) ||
         std::ranges::any_of(config.species, [&](const SpeciesConfig& species) {
           return starts_beside_vacuum(config, species);
         });
}

}  // namespace

OutputOffer VlasovConfig::read(const Setting& root) {
  const Setting grid = root.required("grid");
  space_axes = read_space_axes(grid);
  const Setting species_table = root.optional("species");
  velocity_dimensions = count_velocity_axes(grid, species_table, space_axes.size());
  const bool has_interpolation = root.optional("scheme").has("interpolation");
  read_scheme(root.optional("scheme"), *this);
  if (space_axes[0].boundary == Boundary::wall) {
    walls = read_walls(root.optional("walls"), *this);
  } else if (root.has("walls")) {
    root.required("walls").refuse(
        R"(there are none; set grid.x.boundary = "wall", or remove this table)");
  }
  weigh_axis(grid.required("x"), *this, space_axes[0]);
  species = read_species(species_table, grid, *this);
  for (const SpeciesConfig& own : species) {
    species_grids.push_back({own.name, own.velocity_axes});
    if (own.stored) inputs.push_back(*own.stored);
  }
  fit_walls_to_species(root, *this);
  scheme.keeps_positive = read_limiter(root.required("scheme"), *this);
  if (root.has("drive")) drive = read_drive(root.required("drive"), *this);
  field = read_field(root, *this);
  // Gyration shifts even a Maxwellian in every step, and cubics would soon wear down a coarse one.
  if (!has_interpolation && is_magnetised() && nodes_a_thermal_speed(*this) < 6) {
    scheme.interpolation = Interpolation::spline5;
    root.required("scheme").required("interpolation").resolve_to("spline5");
    weigh_axis(grid.required("x"), *this, space_axes[0]);
  }
  has_voltage = walls_do_work(*this);
  return output_offer(space_axes, velocity_dimensions);
}

void check_timed_expressions(const VlasovConfig& config) {
  for (const Expression& component : config.drive) largest_over_run(config, component, Sign::any);
  for (const Expression& potential : wall_potentials(config))
    largest_over_run(config, potential, Sign::any);
  for (const SpeciesConfig& species : config.species) {
    if (species.source) largest_over_run(config, species.source->rate, Sign::any);
    if (species.sink) largest_over_run(config, *species.sink, Sign::not_negative);
    if (species.collisions)
      largest_over_run(config, species.collisions->frequency, Sign::not_negative);
  }
}

void add_models(std::vector<ModelEntry>& entries) {
  ModelEntry entry{
      .name = "vlasov-poisson",
      .make_case = [] { return std::make_unique<VlasovConfig>(); },
      .tables = {"species", "field", "drive", "walls"},
      .variables = phase_axis_names,
      .checks = {"time_step", "space_resolution", "velocity_resolution", "velocity_edge",
                 "negative_start", "float32_noise", "wall_spacing", "negative_density",
                 "negative_temperature", "mass_balance", "energy_balance", "outflow"},
      .has_substeps = true,
      .deck_extension = ".dat",
      .parse_deck = parse_deck};
  entries.push_back(entry);
  entry.name = "vlasov-maxwell";
  entry.make_case = [] { return std::make_unique<VlasovConfig>(/*solves_maxwell=*/true); };
  entry.checks.insert(entry.checks.end(), {"faster_than_light", "magnetic_divergence"});
  entry.deck_extension = {};
  entry.parse_deck = {};
  entries.push_back(entry);
}

}  // namespace vlasta::inline models::vlasov_poisson
