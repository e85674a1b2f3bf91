#include "solver/output/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

namespace vlasta {

namespace fs = std::filesystem;

void throw_file_error(const char* action, const fs::path& path) {
  const int reason = errno;
  throw std::system_error(reason, std::generic_category(),
                          std::string("cannot ") + action + " " + path.string());
}

Descriptor::Descriptor(const fs::path& path, int flags)
    : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) throw_file_error("open", path);
}

Descriptor::~Descriptor() { close(number_); }

PartialFile::PartialFile(fs::path target) : target_(std::move(target)), path_(path_for(target_)) {}

PartialFile::~PartialFile() {
  // Emptying it frees its space even if it is still open.
  std::error_code absent;
  fs::resize_file(path_, 0, absent);
  fs::remove(path_, absent);
}

fs::path PartialFile::path_for(fs::path target) { return target += partial_suffix; }

void PartialFile::reserve(std::int64_t bytes) const {
  const Descriptor file(path_, O_WRONLY);
  // Not posix_fallocate: where space cannot be reserved, that writes the whole file instead.
  if (fallocate(file.get(), 0, 0, bytes) != 0 && errno != EOPNOTSUPP && errno != EINTR) {
    throw_file_error("write", target_);
  }
}

void PartialFile::publish() const {
  if (rename(path_.c_str(), target_.c_str()) != 0) throw_file_error("replace", target_);
}

void start_writing_back(const fs::path& path) {
  // Only a hint: the sync that follows reports any error.
  sync_file_range(Descriptor(path, O_RDONLY).get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void sync_to_disk(const fs::path& path) {
  const Descriptor file(path, O_RDONLY);
  if (fsync(file.get()) != 0) throw_file_error("write", path);
}

void write_text_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const PartialFile partial(path);
  std::ofstream stream(partial.path(), std::ios::binary);
  if (stream) write(stream);
  stream.close();
  if (!stream) throw_file_error("write", path);
  partial.publish();
}

std::string read_text_file(const fs::path& path) {
  const std::ifstream stream(path, std::ios::binary);
  if (!stream) throw_file_error("read", path);
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

}  // namespace vlasta
