#include "solver/io/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "solver/base/input_error.hpp"

namespace vlasta::inline io {

namespace fs = std::filesystem;

namespace {

fs::path entered_as;
fs::path entered_at;

}  // namespace

void enter_folder(const fs::path& folder) {
  fs::current_path(folder);
  entered_as = folder;
  entered_at = fs::current_path();
}

fs::path shown_path(const fs::path& path) {
  if (entered_as.empty()) return path;
  std::error_code removed;
  const fs::path now_at = fs::current_path(removed);
  const fs::path& folder = removed || now_at == entered_at ? entered_as : now_at;
  return path == "." ? folder : folder / path.lexically_normal();
}

void refusing_bad_paths(const fs::path& folder, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::system_error& error) {
    if (error.code().value() == ENOSPC || error.code().value() == EDQUOT) throw;
    throw InputError("cannot write results to " + folder.string() + ": " + error.code().message() +
                     "; choose another --output");
  }
}

void throw_file_error(const char* action, const fs::path& path) {
  const int reason = errno;
  throw std::system_error(reason, std::generic_category(),
                          std::string("cannot ") + action + " " + shown_path(path).string());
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

fs::path PartialFile::path_for(fs::path target) {
  std::string name = target.filename();
  std::ranges::replace(name, ':', '_');
  return target.replace_filename(name + partial_suffix);
}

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

}  // namespace vlasta::inline io
