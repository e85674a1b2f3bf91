#include "solver/driver/case_outline.hpp"

#include <nlohmann/json.hpp>

#include "solver/base/input_error.hpp"
#include "solver/input/load_case.hpp"
#include "solver/io/file_names.hpp"
#include "solver/io/stored_arrays.hpp"

namespace vlasta::inline driver {
namespace {

std::size_t rows_in(const std::filesystem::path& diagnostics) {
  for (const ArrayOutline& array : StoredArrays(diagnostics).outlines()) {
    if (array.path == "field_energy") return array.extents.at(0);
  }
  return 0;
}

}  // namespace

std::string case_outline(const std::filesystem::path& folder) {
  try {
    // The run's own choices were for another machine.
    const auto config = load_case(folder / file_names::config, {"runtime={}"});
    const WaveConditions waves = config->wave_conditions(rows_in(folder / file_names::diagnostics));
    nlohmann::ordered_json outline;
    for (const Axis& axis : config->space_axes) outline["box"][axis.name] = {axis.min, axis.max};
    outline["forcing"] = waves.forcing;
    outline["charge_over_mass"] = waves.charge_over_mass;
    outline["velocity_spacings"] = waves.velocity_spacings;
    outline["light_speed"] = waves.light_speed;
    return outline.dump();
  } catch (const InputError&) {
    return "null";  // The pictures do without it.
  } catch (const hdf5::Error&) {
    return "null";  // The script says what is wrong with the file.
  }
}

}  // namespace vlasta::inline driver
