#include "solver/io/stored_arrays.hpp"

#include <hdf5_hl.h>

#include <algorithm>

namespace vlasta::inline io {
namespace {

std::string axis_name(hid_t dataset, unsigned position) {
  std::string name;
  const auto read_name = [](hid_t, unsigned, hid_t scale, void* found) {
    auto& text = *static_cast<std::string*>(found);
    text.resize(std::max<ssize_t>(0, H5DSget_scale_name(scale, nullptr, 0)));
    H5DSget_scale_name(scale, text.data(), text.size() + 1);
    return herr_t{1};
  };
  hdf5::check(H5DSiterate_scales(dataset, position, nullptr, read_name, &name));
  return name;
}

}  // namespace

StoredArrays::StoredArrays(const std::filesystem::path& path) : file_(hdf5::open_file(path)) {}

std::int64_t StoredArrays::integer(const char* attribute) const {
  return hdf5::read_integer_attribute(file_, attribute);
}

std::string StoredArrays::text(const char* attribute) const {
  return hdf5::read_text_attribute(file_, attribute);
}

bool StoredArrays::has(const std::string& path) {
  return hdf5::check(H5LTpath_valid(file_, path.c_str(), true)) > 0;
}

const double* StoredArrays::read(hid_t dataset, const Piece& piece) {
  packed_.resize(std::max(packed_.size(), piece.size()));
  hdf5::read_box(dataset, piece.start, piece.count, packed_.data());
  return packed_.data();
}

void StoredArrays::read(const ArrayLayout& layout, const Patch<double>& patch) {
  const hdf5::Handle dataset = hdf5::open_dataset(file_, layout.path);
  const ArrayShape shape(layout);
  if (hdf5::extents_of(dataset) != shape.extents()) {
    throw hdf5::Error(layout.path + " has another shape");
  }
  shape.for_each_piece(patch.rows, patch.columns, [&](const Piece& piece) {
    const double* next = read(dataset, piece);
    for (int row = 0; row < piece.rows.size(); ++row, next += piece.columns.size()) {
      std::copy_n(next, piece.columns.size(), row_in_patch(patch, piece, row));
    }
  });
}

std::vector<ArrayOutline> StoredArrays::outlines() const {
  std::vector<ArrayOutline> outlines;
  for (const std::string& path : hdf5::dataset_paths(file_)) {
    const hdf5::Handle dataset = hdf5::open_dataset(file_, path);
    if (hdf5::check(H5DSis_scale(dataset)) > 0) continue;
    ArrayOutline outline{
        path, {}, hdf5::extents_of(dataset), H5Tget_size(hdf5::Handle(H5Dget_type(dataset)))};
    for (unsigned position = 0; position < outline.extents.size(); ++position) {
      outline.axes.push_back(axis_name(dataset, position));
    }
    outlines.push_back(std::move(outline));
  }
  return outlines;
}

void StoredArrays::add_share_to(Checksum& checksum, const World& world) {
  std::int64_t pieces = 0;
  for (const std::string& path : hdf5::dataset_paths(file_)) {
    const hdf5::Handle dataset = hdf5::open_dataset(file_, path);
    const ArrayShape shape(hdf5::extents_of(dataset),
                           static_cast<int>(hdf5::read_integer_attribute(dataset, "slow_axes")));
    shape.for_each_piece(shape.rows(), shape.columns(), [&](const Piece& piece) {
      if (pieces++ % world.size() != world.rank()) return;
      checksum.add(path, shape, piece, read(dataset, piece));
    });
  }
}

}  // namespace vlasta::inline io
