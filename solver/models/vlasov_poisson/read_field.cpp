#include <fmt/format.h>

#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"
#include "solver/config/toml.hpp"
#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

namespace {

std::string lacks_axis(int velocity_axes) {
  return fmt::format("this would move particles along {0}, which the grid lacks; add grid.{0}",
                     velocity_axis_names[velocity_axes]);
}

std::array<double, max_group_axes> read_external_b(const Setting& list, int velocity_axes) {
  const std::vector<Setting> items = list.items(max_group_axes);
  if (items.size() != max_group_axes) list.expected("a list of three components");
  std::array<double, max_group_axes> field{};
  for (int axis = 0; axis < max_group_axes; ++axis) {
    field[axis] = items[axis].real_within(-1e100, 1e100);
    const bool is_idle = velocity_axes == 1 && axis == 0;
    const bool fits = velocity_axes == max_group_axes || (velocity_axes == 2 && axis == 2);
    if (is_idle) field[axis] = 0;
    if (!fits && field[axis] != 0) items[axis].refuse(lacks_axis(velocity_axes));
  }
  return field;
}

std::map<std::string, Expression> read_initial_fields(const Setting& table,
                                                      const VlasovConfig& config) {
  table.allow(field_components(max_group_axes));
  table.write_on_one_line();
  const Names fitting = field_components(config.velocity_dimensions);
  std::map<std::string, Expression> fields;
  for (const Setting& entry : table.entries(2UL * max_group_axes)) {
    const Expression expression = entry.expression(config.space_axes);
    if (std::ranges::count(fitting, entry.name()) > 0) {
      fields.emplace(entry.name(), expression);
    } else if (std::ranges::any_of(sampled(expression, config.space_axes),
                                   [](double it) { return it != 0; })) {
      entry.refuse(lacks_axis(config.velocity_dimensions));
    }
  }
  return fields;
}

BoltzmannConfig read_boltzmann(const Setting& root, const VlasovConfig& config) {
  const Setting table = root.required("field").required("boltzmann");
  table.allow({"temperature", "density"});
  table.write_on_one_line();
  BoltzmannConfig electrons{table.required("temperature").positive_real()};
  if (!config.walls) {
    if (table.has("density"))
      table.required("density").refuse(
          "in a periodic box the density is the one that makes the whole neutral; remove this key");
    return electrons;
  }
  electrons.density = table.optional("density", 1.0).positive_real();
  for (const int side : {0, 1}) {
    if (config.walls->sides[side].potential || config.walls->sides[side].reflects) continue;
    root.required("walls")
        .required(side == 0 ? "left" : "right")
        .required("potential")
        .refuse(
            "Boltzmann electrons have no mass, and so no flux that would charge an absorbing wall; "
            "give it a potential, such as -3 times their temperature");
  }
  return electrons;
}

void check_electromagnetic(const Setting& root, const VlasovConfig& config) {
  const Setting grid = root.required("grid");
  if (config.velocity_dimensions < 2)
    grid.refuse(
        "vlasov-maxwell needs vy, for a current across x; add that axis, or use vlasov-poisson");
  if (config.walls || !config.space_axes[0].is_uniform())
    grid.required("x").refuse(
        "vlasov-maxwell needs a periodic x with even nodes; walls and uneven nodes take "
        "field.external_b in vlasov-poisson");
  if (config.scheme.splitting != Splitting::strang)
    root.required("scheme")
        .required("splitting")
        .expected(R"("strang", the only splitting of vlasov-maxwell)");
}

void check_magnetised(const Setting& root, const VlasovConfig& config) {
  if (config.scheme.splitting == Splitting::order6)
    root.required("scheme")
        .required("splitting")
        .refuse(R"("order6" is only of fourth order in a magnetic field; use "order4")");
  for (const SpeciesConfig& species : config.species) {
    for (const Axis& axis : species.velocity_axes) {
      if (axis.is_uniform()) continue;
      const Setting own = root.required("species").required(species.name);
      (own.has(axis.name) ? own : root.required("grid"))
          .required(axis.name)
          .refuse(
              "a magnetic field needs evenly spaced velocities; remove the mapping or the list of "
              "nodes");
    }
  }
}

void check_names(const Setting& root, const VlasovConfig& config) {
  Names taken{"electric_energy",  "magnetic_energy", "electron_energy", "light_waves",
              "light_wave_entry", "field_terms",     "field_term"};
  for (const std::string& name : field_components(max_group_axes))
    taken.insert(taken.end(), {name, name + "_mode_real", name + "_mode_imag"});
  for (const SpeciesConfig& species : config.species)
    check_species_name(root.required("species").required(species.name), taken);
}

}  // namespace

Names field_components(int velocity_axes) {
  return velocity_axes == 2 ? Names{"ex", "ey", "bz"} : Names{"ex", "ey", "ez", "bx", "by", "bz"};
}

FieldConfig read_field(const Setting& root, const VlasovConfig& config) {
  FieldConfig field;
  if (!config.is_electromagnetic && !root.has("field")) return field;
  const Setting table = root.optional("field");
  table.allow({"light_speed", "initial", "external_b", "boltzmann"});
  for (const char* key : {"light_speed", "initial", "boltzmann"}) {
    if (table.has(key) && config.is_electromagnetic == (key == std::string_view("boltzmann")))
      table.required(key).refuse(fmt::format(R"(this needs model = "vlasov-{}")",
                                             config.is_electromagnetic ? "poisson" : "maxwell"));
  }
  if (config.is_electromagnetic) {
    check_electromagnetic(root, config);
    field.light_speed = table.optional("light_speed", 1.0).real_within(1e-100, 1e100);
    if (table.has("initial"))
      field.initial = read_initial_fields(table.required("initial"), config);
  }
  if (table.has("external_b"))
    field.external_b = read_external_b(table.required("external_b"), config.velocity_dimensions);
  if (table.has("boltzmann")) field.boltzmann = read_boltzmann(root, config);
  if (config.is_electromagnetic || field.external_strength() > 0) check_magnetised(root, config);
  check_names(root, config);
  return field;
}

}  // namespace vlasta::inline models::vlasov_poisson
