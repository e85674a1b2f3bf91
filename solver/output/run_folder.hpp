#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/output/folder_lock.hpp"

namespace vlasta {

/// What to do with results that are already in the folder.
enum class EarlierResults { refuse, resume, overwrite };

/// The folder that a run writes. Nothing in it changes before `begin`. All calls are collective.
class RunFolder {
 public:
  /// With an empty `path` the run gets a new folder under runs/. Throws InputError if the folder
  /// is in use, cannot be written, or holds results that must be refused.
  RunFolder(const World& world, std::filesystem::path path, EarlierResults earlier);

  /// For a new folder under runs/, known only after `begin`.
  const std::filesystem::path& path() const { return path_; }
  bool has(const char* file_name) const;

  /// Creates the folder, or clears out what the run will replace, and writes config.toml.
  void begin(const Config& config);

 private:
  void claim();

  const World& world_;
  std::filesystem::path path_;
  EarlierResults earlier_;
  std::optional<FolderLock> lock_;
};

}  // namespace vlasta
