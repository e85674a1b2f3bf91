#include "solver/run/resume.hpp"

#include "solver/input_error.hpp"
#include "solver/output/config_changes.hpp"
#include "solver/output/file_names.hpp"
#include "solver/output/own_files.hpp"
#include "solver/run/summary.hpp"

namespace vlasta {
namespace {

namespace fs = std::filesystem;

bool has_finished(const fs::path& folder) {
  return fs::exists(folder / file_names::summary) && !ended_early(folder / file_names::summary);
}

bool has_same_config(const fs::path& folder, const Config& config) {
  const fs::path earlier = folder / file_names::config;
  return fs::exists(earlier) && asks_for_same_results(read_text_file(earlier), earlier, config);
}

/// A job that was killed before its first checkpoint starts again, and writes the same results.
void check_restart(const fs::path& folder, const Config& config) {
  if (!holds_results(folder)) return;
  const fs::path earlier = folder / file_names::config;
  if (has_finished(folder) || !fs::exists(earlier)) {
    throw InputError(folder.string() +
                     " holds results but no checkpoint to go on from; choose another --output, or "
                     "replace them with --overwrite. A run with output.checkpoint_every above 0 "
                     "can be extended.");
  }
  refuse_changed_case(read_text_file(earlier), earlier.string(), config);
}

}  // namespace

Resumption plan_resumption(const World& world, const Config& config, const RunFolder& folder) {
  Resumption plan;
  if (folder.has(file_names::checkpoint)) {
    plan.checkpoint =
        std::make_unique<Checkpoint>(world, folder.path() / file_names::checkpoint, config);
    if (plan.checkpoint->step() < config.time.steps) return plan;
  }
  on_root(world, [&] {
    plan.nothing_left = has_finished(folder.path()) && has_same_config(folder.path(), config);
    if (!plan.nothing_left && !plan.checkpoint) check_restart(folder.path(), config);
  });
  plan.nothing_left = world.max(plan.nothing_left ? 1 : 0) == 1;
  return plan;
}

}  // namespace vlasta
