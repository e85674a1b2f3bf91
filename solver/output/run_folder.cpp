#include "solver/output/run_folder.hpp"

#include <fmt/chrono.h>

#include <ctime>
#include <ostream>
#include <system_error>
#include <utility>

#include "solver/input_error.hpp"
#include "solver/output/failure.hpp"
#include "solver/output/file_names.hpp"
#include "solver/output/own_files.hpp"

namespace vlasta {
namespace {

namespace fs = std::filesystem;

/// A folder that the user may not use is bad input. A full disk is not.
void refusing_bad_paths(const fs::path& folder, const auto& action) {
  try {
    action();
  } catch (const std::system_error& error) {
    if (error.code().value() == ENOSPC || error.code().value() == EDQUOT) throw;
    throw InputError(fmt::format("cannot write results to {}: {}; choose another --output",
                                 folder.string(), error.code().message()));
  }
}

fs::path create_new_folder(const fs::path& parent, const Config& config) {
  fs::create_directories(parent);
  const std::string name = fmt::format("{}-{:%Y%m%d-%H%M%S}", fs::path(config.file).stem().string(),
                                       fmt::localtime(std::time(nullptr)));
  fs::path path = parent / name;
  for (int copy = 2; !fs::create_directory(path); ++copy) {
    path = parent / fmt::format("{}-{}", name, copy);
  }
  return path;
}

void refuse_losing_the_start(const Config& config, const fs::path& folder) {
  for (const SpeciesConfig& species : config.species) {
    std::error_code ignored;
    if (!species.stored || !fs::equivalent(fs::path(species.stored->file).parent_path(),
                                           folder / file_names::snapshots, ignored))
      continue;
    throw InputError(species.stored->origin + ": --overwrite would remove " + species.stored->file +
                     ", which this run starts from; copy it elsewhere, or choose another --output");
  }
}

}  // namespace

RunFolder::RunFolder(const World& world, fs::path path, EarlierResults earlier)
    : world_(world), path_(std::move(path)), earlier_(earlier) {
  on_root(world, [&] {
    refusing_bad_paths(path_, [&] {
      if (fs::exists(path_)) claim();
    });
  });
}

void RunFolder::claim() {
  lock_.emplace(path_);
  if (earlier_ == EarlierResults::refuse && holds_results(path_)) {
    throw InputError(path_.string() +
                     " already holds results; add --resume to go on with them or --overwrite to "
                     "replace them, or choose another --output");
  }
}

bool RunFolder::has(const char* file_name) const {
  std::error_code ignored;
  const bool found = lock_ && fs::exists(fs::symlink_status(path_ / file_name, ignored));
  return world_.max(found ? 1 : 0) == 1;
}

void RunFolder::begin(const Config& config) {
  on_root(world_, [&] {
    if (path_.empty())
      refusing_bad_paths("runs", [&] { path_ = create_new_folder("runs", config); });
    if (!lock_) {
      // Whatever is there now, another run wrote while this one started up.
      if (earlier_ == EarlierResults::resume) earlier_ = EarlierResults::refuse;
      refusing_bad_paths(path_, [&] {
        fs::create_directories(path_);
        claim();
      });
    }
    if (earlier_ == EarlierResults::overwrite) refuse_losing_the_start(config, path_);
    lock_->tidy_up_after();
    if (earlier_ == EarlierResults::overwrite) remove_results(path_);
    remove_partial_files(path_);
    write_text_file(path_ / file_names::config,
                    [&](std::ostream& out) { out << config.resolved_toml; });
    fs::remove(path_ / file_names::summary);
  });
  path_ = world_.broadcast(path_.string());
}

}  // namespace vlasta
