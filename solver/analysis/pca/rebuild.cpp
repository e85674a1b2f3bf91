#include "solver/analysis/pca/rebuild.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <ostream>

#include "solver/analysis/pca/rebuilt_arrays.hpp"
#include "solver/base/input_error.hpp"
#include "solver/config/toml.hpp"
#include "solver/input/former_defaults.hpp"
#include "solver/input/load_case.hpp"
#include "solver/io/array_file.hpp"
#include "solver/io/file_names.hpp"
#include "solver/io/series.hpp"
#include "solver/models/task_model.hpp"
#include "solver/run/simulation.hpp"

namespace vlasta::inline analysis {
namespace {

namespace fs = std::filesystem;

/// The run's own choices were for another machine.
const std::vector<std::string> on_this_machine{"runtime={gpus=0}", "granularity.space_blocks=auto",
                                               "granularity.velocity_blocks=auto",
                                               "granularity.fuse=true"};

int choose_time(const RebuildRequest& request, const Config& config, int times) {
  if (!request.time && !request.step) return times - 1;
  const PcaConfig& pca = config.pca;
  const double dt = config.time.dt;
  const double step = request.step ? static_cast<double>(*request.step) : *request.time / dt;
  const auto first = static_cast<double>(pca.step_of(0));
  const auto every = static_cast<double>(pca.every);
  const double index = std::round((step - first) / every);
  if (index >= 0 && index < times && std::abs(first + index * every - step) < 0.5)
    return static_cast<int>(index);
  const double unit = request.step ? 1 : dt;
  throw InputError(fmt::format(
      "--{0}: {1:.10g} is not stored; the stored {0}s go from {2:.10g} to {3:.10g}, {4:.10g} apart",
      request.step ? "step" : "time", step * unit, first * unit,
      (first + (times - 1) * every) * unit, every * unit));
}

/// What a request comes to, with all that it needs of pca.h5.
struct Source {
  std::unique_ptr<Case> config;
  std::int64_t step = 0;
  int components = 0;
  std::optional<pca::RebuiltArrays> arrays;

  void load(const RebuildRequest& request, const fs::path& path) {
    StoredArrays file(path);
    const int times = pca::times_in(file, "step");
    config = parse_case(format_toml(parse_stored_config(file.text("config"), path)), path,
                        on_this_machine);
    if (file.integer("format_version") != format_version || !config->pca.is_on() || times < 1 ||
        times > config->pca.times_until(config->time.steps)) {
      throw hdf5::Error("it is not as this Vlasta writes it");
    }
    const int time = choose_time(request, *config, times);
    step = config->pca.step_of(time);
    components = request.components.value_or(config->pca.components);
    if (components < 1 || components > config->pca.components) {
      throw InputError(fmt::format("--components: expected from 1 to the {} that {} holds",
                                   config->pca.components, path.string()));
    }
    arrays.emplace(file, *config, time, components, path.parent_path() / file_names::diagnostics);
  }
};

Source load_source(const World& world, const RebuildRequest& request) {
  const fs::path path = fs::path(request.folder) / file_names::pca;
  Source source;
  on_every_rank(world, [&] {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) {
      throw InputError(path.string() + " is missing. Name the folder of a run with a [pca] table.");
    }
    try {
      source.load(request, path);
    } catch (const hdf5::Error& error) {
      throw InputError(fmt::format("{} cannot be read: {}", path.string(), error.what()));
    }
  });
  return source;
}

/// A file that the user names is never replaced, since it might be one of the run's own.
void check_named_file(const fs::path& file) {
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(file, ignored)))
    throw InputError("--write: " + file.string() + " exists; remove it, or name another file");
  if (!fs::is_directory(fs::absolute(file).parent_path(), ignored))
    throw InputError("--write: there is no folder " + file.parent_path().string());
}

fs::path own_file(const RebuildRequest& request, std::int64_t step) {
  return fs::path(request.folder) /
         (request.moments ? file_names::rebuilt_moments : file_names::rebuilt) /
         Series::file_name_of(step);
}

}  // namespace

void rebuild(const World& world, const RebuildRequest& request, std::ostream& out) {
  Source source = load_source(world, request);
  const bool is_named = !request.file.empty();
  const fs::path path = is_named ? fs::path(request.file) : own_file(request, source.step);
  if (is_named) on_root(world, [&] { check_named_file(path); });

  // The model knows its field and its moments, and so the file is just like one of a run.
  Simulation simulation(world, *source.config);
  TaskModel& model = simulation.model();
  model.start_from(*source.arrays, source.step);
  on_every_rank(world, [&] { model.drain(); });

  if (!is_named) on_root(world, [&] { fs::create_directories(path.parent_path()); });
  const double time = static_cast<double>(source.step) * source.config->time.dt;
  ArrayFile file(path, world);
  file.set_attribute("step", source.step);
  file.set_attribute("time", time);
  file.set_attribute("components", std::int64_t{source.components});
  std::string report =
      fmt::format("Rebuilt t = {:.10g} (step {}) from {} of {} components.\n", time, source.step,
                  source.components, source.config->pca.components);
  double largest_error = 0;
  for (const SpeciesGrid& species : source.config->species_grids) {
    const pca::RebuiltSpecies& rebuilt = source.arrays->of(species.name);
    largest_error = std::max(largest_error, rebuilt.error());
    report +=
        fmt::format("{}: the relative L2 error of f is {} {:.2e}; of the mean alone, {:.2e}\n",
                    species.name, source.config->pca.moments.empty() ? "about" : "at most about",
                    rebuilt.error(), rebuilt.spread());
  }
  file.set_attribute("error", largest_error);
  model.write(request.moments ? FileKind::moments : FileKind::snapshot, file);
  file.commit();
  if (world.is_root()) out << report << path.string() << '\n';
}

}  // namespace vlasta::inline analysis
