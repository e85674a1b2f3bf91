#include "solver/io/run_folder.hpp"

#include <fmt/format.h>

#include <fmt/chrono.h>

#include <ctime>
#include <ostream>
#include <utility>

#include "solver/base/failure.hpp"
#include "solver/base/input_error.hpp"
#include "solver/io/file_names.hpp"
#include "solver/io/own_files.hpp"
#include "solver/io/run_inputs.hpp"
#include "solver/io/shared_folder.hpp"

namespace vlasta::inline io {
namespace {

namespace fs = std::filesystem;

constexpr const char* default_parent = "runs";

fs::path create_new_folder(const fs::path& parent, const Config& config) {
  fs::create_directories(parent);
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  const std::string name =
      fmt::format("{}-{:%Y%m%d-%H%M%S}", fs::path(config.file).stem().string(), local);
  fs::path path = parent / name;
  for (int copy = 2; !fs::create_directory(path); ++copy) {
    path = parent / fmt::format("{}-{}", name, copy);
  }
  return path;
}

/// Under the first name that is free.
std::string keep_copy_of_config(const fs::path& folder) {
  std::string name = "config-edited.toml";
  for (int copy = 2; fs::exists(fs::symlink_status(folder / name)); ++copy)
    name = fmt::format("config-edited-{}.toml", copy);
  fs::copy_file(folder / file_names::config, folder / name);
  return name;
}

}  // namespace

RunFolder::RunFolder(const World& world, fs::path path, EarlierResults earlier,
                     const Config& config)
    : world_(world), path_(std::move(path)), earlier_(earlier), config_(config) {
  on_root(world, [&] {
    refusing_bad_paths(path_, [&] {
      if (fs::exists(path_)) claim();
    });
  });
  require_shared_folder(world, path_.empty() ? default_parent : path_);
}

void RunFolder::claim() {
  lock_.emplace(path_);
  const bool has_results = !result_files(path_).empty();
  if (earlier_ == EarlierResults::resume && has_results) {
    keeps_users_config_ = holds_users_config(path_, config_);
  } else if (earlier_ == EarlierResults::overwrite || !has_results) {
    refuse_losing_inputs(path_, config_);
  }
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

void RunFolder::create() {
  on_root(world_, [&] {
    if (path_.empty())
      refusing_bad_paths(default_parent,
                         [&] { path_ = create_new_folder(default_parent, config_); });
    if (lock_) return;
    // Whatever is there now, another run wrote while this one started up.
    if (earlier_ == EarlierResults::resume) earlier_ = EarlierResults::refuse;
    refusing_bad_paths(path_, [&] {
      fs::create_directories(path_);
      claim();
    });
  });
  path_ = world_.broadcast(path_.string());
}

void RunFolder::enter() {
  if (std::exchange(is_entered_, true)) return;
  if (!world_.owns_process()) {
    path_ = fs::absolute(path_);
    return;
  }
  on_every_rank(world_, [&] {
    if (lock_ && !lock_->holds(path_))
      throw InputError(path_.string() + " was moved while the run started up; start it again");
    refusing_bad_paths(path_, [&] { enter_folder(path_); });
  });
  path_ = ".";
}

std::optional<std::string> RunFolder::begin() {
  create();
  enter();
  std::optional<std::string> kept;
  on_root(world_, [&] {
    lock_->tidy_up_after();
    if (earlier_ == EarlierResults::overwrite) remove_results(path_);
    remove_partial_files(path_);
    if (keeps_users_config_) kept = keep_copy_of_config(path_);
    write_text_file(path_ / file_names::config,
                    [&](std::ostream& out) { out << config_.resolved_toml; });
    fs::remove(path_ / file_names::summary);
  });
  return kept;
}

}  // namespace vlasta::inline io
