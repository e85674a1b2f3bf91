#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/io/folder_lock.hpp"

namespace vlasta::inline io {

/// What to do with results that are already in the folder.
enum class EarlierResults { refuse, resume, overwrite };

/// The folder that a run writes. Nothing in it changes before `begin`. All calls are collective.
class RunFolder {
 public:
  /// With an empty `path` the run gets a new folder under runs/. Throws InputError if the folder
  /// is in use, cannot be written by every rank, or holds files that the run must not replace.
  RunFolder(const World& world, std::filesystem::path path, EarlierResults earlier,
            const Config& config);

  /// What to open files by: "." once the folder is entered. `shown_path` names it for the user.
  const std::filesystem::path& path() const { return path_; }
  bool has(const char* file_name) const;

  /// Makes the folder, which exists, the working one, if Vlasta owns the process. So the run
  /// follows it if it is moved, and never writes to another that takes its name.
  void enter();
  /// Creates and enters the folder, clears out what the run will replace, and writes config.toml.
  /// Returns, on rank 0, the name under which it has kept a config.toml that the user had edited.
  std::optional<std::string> begin();

 private:
  void claim();
  void create();

  const World& world_;
  std::filesystem::path path_;
  EarlierResults earlier_;
  const Config& config_;
  std::optional<FolderLock> lock_;
  bool keeps_users_config_ = false;
  bool is_entered_ = false;
};

}  // namespace vlasta::inline io
