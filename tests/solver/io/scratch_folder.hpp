#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "runtime/world.hpp"

namespace vlasta {

/// MPI starts once in a process, so the tests share one World. They pass on any number of ranks.
inline const World* test_world = nullptr;

/// An empty folder that all ranks see, for the length of one test.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "vlasta-test-XXXXXX";
    path_ = test_world->broadcast(test_world->is_root() ? mkdtemp(name.data()) : "");
  }
  ~ScratchFolder() {
    test_world->barrier();
    if (test_world->is_root()) std::filesystem::remove_all(path_);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace vlasta
