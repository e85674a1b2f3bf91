#include "solver/models/vlasov_poisson/initial_fields.hpp"

#include <fmt/format.h>

#include "solver/config/checks.hpp"
#include "solver/io/user_array.hpp"
#include "solver/operators/maxwell.hpp"

namespace vlasta::inline models::vlasov_poisson {

namespace {

std::optional<StoredState> snapshot_with_fields(const VlasovConfig& config) {
  for (const SpeciesConfig& species : config.species) {
    std::error_code failure;
    if (!species.stored || !std::filesystem::is_regular_file(species.stored->file, failure) ||
        H5Fis_hdf5(species.stored->file.c_str()) <= 0)
      continue;
    const hdf5::Handle file = hdf5::open_file(species.stored->file);
    if (H5Aexists(file, "format_version") > 0 && H5Lexists(file, "bz", H5P_DEFAULT) > 0)
      return species.stored;
  }
  return {};
}

}  // namespace

std::vector<double> initial_fields(const VlasovConfig& config) {
  const Names names = field_components(config.velocity_dimensions);
  const std::size_t points = points_of(config.space_axes);
  std::vector<double> fields(names.size() * points);
  std::optional<StoredState> stored;
  if (config.field.initial.empty()) stored = snapshot_with_fields(config);
  for (std::size_t first = 0; const std::string& name : names) {
    const std::span<double> values =
        std::span(fields).subspan(std::exchange(first, first + points), points);
    if (config.field.initial.contains(name))
      config.field.initial.at(name).sample(config.space_axes, 0, values);
    if (!stored) continue;
    stored->dataset = name;
    UserArray(*stored, {name, "", coordinates_of(config.space_axes), {}}).read_rows(0, values);
  }
  return fields;
}

double strongest_b(const VlasovConfig& config, std::span<const double> fields,
                   const std::array<double, max_group_axes>& added) {
  const FieldArrays arrays{fields.data(), points_of(config.space_axes), config.velocity_dimensions};
  double square = 0;
  for (std::int64_t point = 0; point < arrays.step; ++point) {
    const Triple field = arrays.magnetic(point) + Triple{added[0], added[1], added[2]};
    square = std::max(square, field.dot(field));
  }
  return std::sqrt(square);
}

double strongest_initial_b(const VlasovConfig& config) {
  if (!config.is_electromagnetic) return config.field.external_strength();
  return strongest_b(config, initial_fields(config), config.field.external_b);
}

void check_initial_fields(const VlasovConfig& config) {
  if (!config.is_electromagnetic || config.velocity_dimensions < max_group_axes) return;
  const std::vector<double> fields = initial_fields(config);
  const double share =
      relative_divergence(config.space_axes, std::span(fields).last(fields.size() / 2));
  if (share < 1e-3) return;
  refuse_unsound(
      config, "magnetic_divergence",
      fmt::format("field.initial: the divergence of B is {:.2g}% of its gradient, and must be 0. "
                  "Write B as the curl of a vector, and give the grid points enough to resolve it",
                  100 * share));
}

}  // namespace vlasta::inline models::vlasov_poisson
