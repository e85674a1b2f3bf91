#include "solver/io/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "solver/base/input_error.hpp"
#include "solver/io/file_names.hpp"

namespace vlasta::inline io {
namespace {

bool is_named(const Descriptor& file, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file.get(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

void lock_or_refuse(const Descriptor& file, const std::filesystem::path& folder) {
  // Any other error comes from a file system without locks, which must not stop a run.
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("another run is writing to " + folder.string() +
                     "; wait for it, or choose another --output");
  }
}

}  // namespace

FolderLock::FolderLock(const std::filesystem::path& folder)
    : folder_(folder, O_RDONLY | O_DIRECTORY),
      removes_file_(!std::filesystem::exists(folder / file_names::lock)) {
  // This one outlasts emptying the folder, but only that on a file reaches other hosts of NFS.
  lock_or_refuse(folder_, folder);
  // A run that ends between open and flock removes the file, and a lock on that guards nothing.
  do {
    lock_or_refuse(file_.emplace(folder / file_names::lock, O_RDWR | O_CREAT), folder);
  } while (!is_named(*file_, folder / file_names::lock));
}

FolderLock::~FolderLock() {
  if (removes_file_) unlinkat(folder_.get(), file_names::lock, 0);
}

bool FolderLock::holds(const std::filesystem::path& folder) const {
  return is_named(folder_, folder);
}

}  // namespace vlasta::inline io
