#pragma once

#include <filesystem>
#include <optional>

#include "solver/io/files.hpp"

namespace vlasta::inline io {

/// Keeps other runs out of a folder, wherever that is moved. The system releases it however the
/// process ends.
class FolderLock {
 public:
  /// Throws InputError if another run has the folder.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();

  /// Whether `folder` names the one that is locked.
  bool holds(const std::filesystem::path& folder) const;
  /// A lock file that a killed run left is removed only by a run that goes on to use the folder.
  void tidy_up_after() { removes_file_ = true; }

 private:
  Descriptor folder_;
  std::optional<Descriptor> file_;
  bool removes_file_;
};

}  // namespace vlasta::inline io
