#pragma once

#include <system_error>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace vlasta::inline io {

/// What a file is called while it is being written.
inline constexpr const char* partial_suffix = ".partial";

/// An open file descriptor.
class Descriptor {
 public:
  /// Takes the flags of open(2), and throws std::system_error.
  Descriptor(const std::filesystem::path& path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }
  /// Another path to the file, for this process, while it is open.
  std::filesystem::path alias() const { return "/proc/self/fd/" + std::to_string(number_); }

 private:
  int number_;
};

/// A file that takes its name only when it is complete, so that a reader, or a run that follows
/// a kill, sees either the old file or the new one. Unless it is published, it is removed.
class PartialFile {
 public:
  explicit PartialFile(std::filesystem::path target);
  ~PartialFile();
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;

  /// Its last part has no colon, which MPI-IO could not take.
  static std::filesystem::path path_for(std::filesystem::path target);
  const std::filesystem::path& path() const { return path_; }
  /// Claims disk space, so that a full disk shows before gigabytes have been written.
  void reserve(std::int64_t bytes) const;
  void publish() const;

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
};

/// Has the disk begin on what this host has written to a file, so that a later sync waits less.
void start_writing_back(const std::filesystem::path& path);

/// Waits until a file, or the names in a folder, would survive a power cut.
void sync_to_disk(const std::filesystem::path& path);

/// Replaces `path` atomically with what `write` puts out.
void write_text_file(const std::filesystem::path& path,
                     const std::function<void(std::ostream&)>& write);
std::string read_text_file(const std::filesystem::path& path);

/// Makes `folder` the working one.
void enter_folder(const std::filesystem::path& folder);
/// What the user would call `path`, which is relative to the folder entered, if there is one.
std::filesystem::path shown_path(const std::filesystem::path& path);

/// A `folder` that the user may not use is bad input, so a std::system_error from `action` becomes
/// an InputError. A full disk stays as it is.
void refusing_bad_paths(const std::filesystem::path& folder, const std::function<void()>& action);

/// Throws std::system_error for `errno`: "cannot <action> <path>: <reason>".
[[noreturn]] void throw_file_error(const char* action, const std::filesystem::path& path);

}  // namespace vlasta::inline io
