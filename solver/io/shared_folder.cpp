#include "solver/io/shared_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <random>
#include <system_error>

#include "solver/base/failure.hpp"
#include "solver/base/input_error.hpp"
#include "solver/io/files.hpp"

namespace vlasta::inline io {
namespace {

namespace fs = std::filesystem;

fs::path nearest_that_exists(fs::path path) {
  std::error_code ignored;
  while (path.has_relative_path() && !fs::exists(path, ignored)) path = path.parent_path();
  return path;
}

}  // namespace

void require_shared_folder(const World& world, const fs::path& folder) {
  if (world.size() == 1) return;
  fs::path probe;
  on_root(world, [&] {
    // No host can have cached that a name so new does not exist.
    probe = nearest_that_exists(folder) / fmt::format(".vlasta-probe-{:x}", std::random_device()());
    refusing_bad_paths(folder, [&] { Descriptor(probe, O_WRONLY | O_CREAT); });
  });
  probe = world.broadcast(probe.string());
  DeferredFailure failure;
  failure.attempt([&] {
    try {
      const Descriptor file(probe, O_WRONLY);
    } catch (const std::system_error& error) {
      throw InputError(fmt::format(
          "rank {} cannot see what rank 0 writes to {} ({}); choose an --output that every rank "
          "reaches by that path, on a shared file system",
          world.rank(), folder.string(), error.code().message()));
    }
  });
  world.barrier();
  if (world.is_root()) unlink(probe.c_str());
  failure.share(world);
}

}  // namespace vlasta::inline io
