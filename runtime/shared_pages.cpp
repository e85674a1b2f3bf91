#include "runtime/shared_pages.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <new>
#include <sstream>

#include "runtime/range.hpp"

namespace vlasta::inline runtime {
namespace {

/// Offsets are never used twice, and cost nothing once their pages are gone.
constexpr std::int64_t region_bytes = std::int64_t{1} << 42;
constexpr int most_ranks = 1024;

/// Empty if there is no such file.
std::string identity_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? fmt::format("{}:{}", status.st_dev, status.st_ino) : "";
}

}  // namespace

SharedPages::SharedPages(const World& world, bool wanted)
    : world_(world), first_rank_(world.rank() - world.rank_on_host()) {
  if (!wanted || world.size() == 1) return;
  const std::int64_t ranks = world.size_on_host();
  rlimit largest_file{};
  getrlimit(RLIMIT_FSIZE, &largest_file);
  std::string offer;
  if (world.rank() == first_rank_ && ranks <= most_ranks &&
      largest_file.rlim_cur == RLIM_INFINITY) {
    file_ = memfd_create("vlasta", MFD_CLOEXEC);
    const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), file_);
    if (ftruncate(file_, ranks * ranks * region_bytes) == 0) offer = path + " " + identity_of(path);
  }
  std::string path;
  std::string identity;
  std::istringstream(world.gather(offer)[first_rank_]) >> path >> identity;
  // In a container of its own, a rank would find another process under that number.
  const bool is_found = !identity.empty() && identity_of(path) == identity;
  if (is_found && file_ < 0) file_ = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (world.max(is_found && file_ >= 0 ? 0 : 1) == 1 && file_ >= 0) close(std::exchange(file_, -1));
}

SharedPages::~SharedPages() {
  if (file_ >= 0) close(file_);
}

bool SharedPages::place(HostMemory& memory, int from, int to) {
  const Range host{first_rank_, first_rank_ + world_.size_on_host()};
  if (file_ < 0 || !host.contains(from) || !host.contains(to)) return false;
  const std::span<double> values = memory.values();
  const auto bytes = round_up<std::int64_t>(std::ssize(std::as_bytes(values)), getpagesize());
  std::int64_t& used = used_[{from, to}];
  if (used + bytes > region_bytes) return false;
  const std::int64_t region = std::int64_t{from - host.begin} * host.size() + (to - host.begin);
  if (mmap(values.data(), bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file_,
           region * region_bytes + std::exchange(used, used + bytes)) == MAP_FAILED)
    throw std::bad_alloc();
  memory.frees_shared_pages_ = world_.rank() == to;
  return true;
}

}  // namespace vlasta::inline runtime
