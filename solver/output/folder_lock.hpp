#pragma once

#include <filesystem>
#include <optional>

#include "solver/output/files.hpp"

namespace vlasta {

/// Keeps other runs out of a folder. The system releases it however the process ends.
class FolderLock {
 public:
  /// Throws InputError if another run has the folder.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();

  /// A lock file that a killed run left is removed only by a run that goes on to use the folder.
  void tidy_up_after() { removes_file_ = true; }

 private:
  std::filesystem::path path_;
  std::optional<Descriptor> file_;
  bool removes_file_;
};

}  // namespace vlasta
