#include "solver/output/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "solver/input_error.hpp"
#include "solver/output/file_names.hpp"

namespace vlasta {
namespace {

bool is_named(const Descriptor& file, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file.get(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

FolderLock::FolderLock(const std::filesystem::path& folder)
    : path_(folder / file_names::lock), removes_file_(!std::filesystem::exists(path_)) {
  // A run that ends between open and flock removes the file, and a lock on that guards nothing.
  do {
    file_.emplace(path_, O_RDWR | O_CREAT);
    // Any other error comes from a file system without locks, which must not stop a run.
    if (flock(file_->get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw InputError("another run is writing to " + folder.string() +
                       "; wait for it, or choose another --output");
    }
  } while (!is_named(*file_, path_));
}

FolderLock::~FolderLock() {
  if (removes_file_) unlink(path_.c_str());
}

}  // namespace vlasta
