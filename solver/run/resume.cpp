#include "solver/run/resume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "solver/base/input_error.hpp"
#include "solver/input/config_changes.hpp"
#include "solver/io/file_names.hpp"
#include "solver/io/own_files.hpp"
#include "solver/io/run_inputs.hpp"
#include "solver/run/summary.hpp"

namespace vlasta::inline run {
namespace {

namespace fs = std::filesystem;

/// All but the checkpoint, which is checked as it is opened.
std::vector<fs::path> other_results(const fs::path& folder) {
  std::vector<fs::path> files = result_files(folder);
  std::erase_if(files, [](const fs::path& file) {
    return file.filename() == file_names::checkpoint || file.extension() == file_names::rows_suffix;
  });
  return files;
}

/// Empty for a file that cannot be read, and for most that version 0.1 wrote.
std::optional<std::string> config_recorded_in(const fs::path& file) {
  try {
    if (file.extension() == ".h5") return StoredArrays(file).text("config");
  } catch (const hdf5::Error&) {  // NOLINT(bugprone-empty-catch): it then vouches for nothing.
  }
  return std::nullopt;
}

/// Returns whether any of the results says which case it belongs to.
bool refuse_results_of_another_case(const std::vector<fs::path>& results, const Config& config) {
  std::set<std::string> seen;
  for (const fs::path& file : results) {
    const std::optional<std::string> recorded = config_recorded_in(file);
    if (recorded && seen.insert(*recorded).second)
      refuse_changed_case(*recorded, file.string(), config);
  }
  return !seen.empty();
}

[[noreturn]] void refuse_to_start_again(const fs::path& folder, const std::string& reason) {
  throw InputError(fmt::format(
      "{} holds results but no checkpoint to go on from{}; choose another --output, or replace "
      "them with --overwrite. A run with output.checkpoint_every above 0 can be extended.",
      folder.string(), reason));
}

/// For results that say nothing of their case, config.toml is the only witness.
void refuse_by_saved_config(const fs::path& folder, const std::vector<fs::path>& results,
                            const Config& config, bool has_checkpoint) {
  const fs::path saved = folder / file_names::config;
  if (!fs::exists(saved)) {
    if (!has_checkpoint && !results.empty()) refuse_to_start_again(folder, "");
    return;
  }
  if (has_checkpoint && results.empty()) return;
  refuse_changed_case(read_text_file(saved), saved.string(), config);
  // A run writes its config before any result.
  const auto is_older = [&](const fs::path& file) {
    std::error_code absent;
    return fs::last_write_time(file, absent) < fs::last_write_time(saved);
  };
  if (!has_checkpoint && !results.empty() && is_read_from(config, folder) &&
      std::ranges::all_of(results, is_older)) {
    refuse_to_start_again(folder, ", and its config.toml has changed since they were written");
  }
}

void refuse_dropping_rows(const fs::path& folder) {
  for (const char* name : {file_names::diagnostics, file_names::pca}) {
    if (!fs::exists(folder / name)) continue;
    throw InputError(fmt::format(
        "{} keeps its earlier rows in {}/, which is missing or damaged, so {} would lose them. "
        "Nothing was changed. Put a good copy in its place, or copy the checkpoint into an empty "
        "folder and resume there.",
        (folder / file_names::checkpoint).string(), (folder / file_names::checkpoint_rows).string(),
        name));
  }
}

bool has_same_config(const fs::path& folder, const Config& config) {
  const fs::path diagnostics = folder / file_names::diagnostics;
  if (const auto recorded = config_recorded_in(diagnostics))
    return asks_for_same_results(*recorded, diagnostics, config);
  const fs::path saved = folder / file_names::config;
  return fs::exists(saved) && asks_for_same_results(read_text_file(saved), saved, config);
}

}  // namespace

Resumption plan_resumption(const World& world, const Config& config, const RunFolder& run_folder) {
  const fs::path& folder = run_folder.path();
  Resumption plan;
  if (run_folder.has(file_names::checkpoint)) {
    const fs::path file = folder / file_names::checkpoint;
    plan.checkpoint = std::make_unique<Checkpoint>(world, file);
    refuse_changed_case(plan.checkpoint->config(), file, config);
    if (config.time.steps < plan.checkpoint->step()) {
      throw InputError(fmt::format("{}: time.steps is {}, but {} is already at step {}; raise it",
                                   config.file, config.time.steps, file.string(),
                                   plan.checkpoint->step()));
    }
  }
  on_root(world, [&] {
    const std::vector<fs::path> results = other_results(folder);
    if (!refuse_results_of_another_case(results, config))
      refuse_by_saved_config(folder, results, config, plan.checkpoint != nullptr);
    const std::optional<std::int64_t> end = step_finished_at(folder / file_names::summary);
    plan.nothing_left = end == config.time.steps &&
                        (!plan.checkpoint || plan.checkpoint->step() == end) &&
                        has_same_config(folder, config);
    if (plan.nothing_left) return;
    if (!plan.checkpoint && end) refuse_to_start_again(folder, "");
    if (plan.checkpoint && plan.checkpoint->lacks_earlier_rows()) refuse_dropping_rows(folder);
  });
  plan.nothing_left = world.max(plan.nothing_left ? 1 : 0) == 1;
  return plan;
}

}  // namespace vlasta::inline run
