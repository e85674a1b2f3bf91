#pragma once

#include <span>
#include <string>

#include "solver/config/config.hpp"
#include "solver/io/arrays.hpp"
#include "solver/io/hdf5.hpp"

namespace vlasta::inline io {

/// An array of numbers in any HDF5 file, such as a snapshot or one that h5py wrote. Whatever is
/// wrong with it throws an InputError that names the key and the file.
class UserArray {
 public:
  /// It must have the axes of `layout`, and unless `source` names it, the path of `layout`, the
  /// path "f", or be the file's only array of that rank.
  UserArray(StoredState source, ArrayLayout layout);

  /// Reads whole rows of the matrix that the layout describes.
  void read_rows(int first_row, std::span<double> values) const;
  /// Reads it all, in bounded memory.
  void check_values() const;

 private:
  [[noreturn]] void refuse(const std::string& problem) const;
  void open();
  std::string choose_dataset() const;
  void check_type() const;
  void check_shape() const;
  void check_axis(unsigned position) const;
  void prepare_filters();
  std::int64_t count(std::size_t first_axis, std::size_t end_axis) const;
  hdf5::Extents index_of(std::int64_t value) const;

  StoredState source_;
  ArrayLayout layout_;
  std::vector<Coordinate> axes_;
  hdf5::Extents extents_;
  std::string path_;
  hdf5::Handle file_;
  hdf5::Handle dataset_;
};

}  // namespace vlasta::inline io
