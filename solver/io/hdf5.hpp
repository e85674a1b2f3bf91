#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

/// The few pieces of HDF5's C API that Vlasta uses, with ownership and exceptions.
namespace vlasta::inline io::hdf5 {

/// A failed call. Its text is the reason alone, without the name of the file.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_last_error();

template <class Result>
Result check(Result result) {
  if (result < 0) throw_last_error();
  return result;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ != H5I_INVALID_HID) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  /// Closing may write, and unlike the destructor this reports a failure.
  void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }
  /// Leaves it open until the process ends.
  void abandon() { id_ = H5I_INVALID_HID; }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

using Extents = std::vector<hsize_t>;

/// Call it before MPI starts. HDF5 then leaves its files alone as the process ends: it would try
/// again to close one that could not be written, and crash.
void start();

/// Collective, through MPI-IO, unless `ranks` is MPI_COMM_NULL. Unless it `gathers_small_writes`,
/// each goes out as it is.
Handle create_file(const std::filesystem::path& path, MPI_Comm ranks, bool gathers_small_writes);
Handle open_file(const std::filesystem::path& path);

/// Its space in the file is set aside at once, and not filled. With no `chunk` it is contiguous.
Handle create_dataset(hid_t file, const std::string& path, hid_t type, const Extents& extents,
                      const Extents& chunk);
Handle open_dataset(hid_t file, const std::string& path);
std::vector<std::string> dataset_paths(hid_t file);
Extents extents_of(hid_t dataset);

/// These move a box of a dataset from and to packed memory.
void write_box(hid_t dataset, const Extents& start, const Extents& count, const double* values);
void read_box(hid_t dataset, const Extents& start, const Extents& count, double* values);

void write_attribute(hid_t object, const char* name, std::int64_t value);
void write_attribute(hid_t object, const char* name, double value);
void write_attribute(hid_t object, const char* name, const std::string& value);
std::int64_t read_integer_attribute(hid_t object, const char* name);
std::string read_text_attribute(hid_t object, const char* name);

}  // namespace vlasta::inline io::hdf5
