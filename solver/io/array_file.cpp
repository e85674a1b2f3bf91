#include "solver/io/array_file.hpp"

#include <fcntl.h>

#include <hdf5_hl.h>

#include <algorithm>

namespace vlasta::inline io {
namespace {

constexpr std::int64_t room_for_headers = 16 << 10;
constexpr std::size_t values_between_write_backs = 1 << 23;

}  // namespace

ArrayFile::ArrayFile(const std::filesystem::path& path, const World& world, Checksum* checksum,
                     std::int64_t version)
    : ArrayFile(path, &world, checksum, version) {}

ArrayFile::ArrayFile(const std::filesystem::path& path)
    : ArrayFile(path, nullptr, nullptr, format_version) {}

ArrayFile::ArrayFile(const std::filesystem::path& path, const World* world, Checksum* checksum,
                     std::int64_t version)
    : path_(path), world_(world), checksum_(checksum) {
  if (world == nullptr || world->is_root()) partial_.emplace(path);
  std::filesystem::path name = PartialFile::path_for(path);
  // To ROMIO, the MPI-IO of MPICH and others, all before a colon names a kind of file system.
  if (is_shared() && name.string().find(':') != std::string::npos) {
    attempt([&] { name = folder_.emplace(name.parent_path(), O_PATH).alias() / name.filename(); });
    agree();
  }
  attempt([&] {
    // Tiles come in strided pieces. Histories come in whole rows, but perhaps the last first, and
    // HDF5 would then write its whole buffer for each.
    file_ = hdf5::create_file(name, is_shared() ? world->communicator() : MPI_COMM_NULL,
                              world != nullptr);
  });
  set_attribute("format_version", version);
  agree();
}

ArrayFile::~ArrayFile() {
  // Closing writes collectively, and after a failure that can hang or crash.
  if (is_shared()) file_.abandon();
}

void ArrayFile::declare(const ArrayLayout& layout) {
  declare(layout, layout.precision == Precision::float32 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE);
}

void ArrayFile::declare_integers(const ArrayLayout& layout) { declare(layout, H5T_STD_I32LE); }

void ArrayFile::declare(const ArrayLayout& layout, hid_t type) {
  const hid_t dataset = create(layout.path, ArrayShape(layout), type);
  // xarray looks for coordinates in the array's own group only.
  const std::string group = layout.path.substr(0, layout.path.rfind('/') + 1);
  unsigned position = 0;
  for (const auto* axes : {&layout.slow_axes, &layout.fast_axes}) {
    for (const Coordinate& axis : *axes) {
      const hid_t nodes = scale(group + axis.name, axis);
      attempt([&] { hdf5::check(H5DSattach_scale(dataset, nodes, position++)); });
    }
  }
  attempt([&] { hdf5::write_attribute(dataset, "long_name", layout.description); });
}

hid_t ArrayFile::create(const std::string& path, const ArrayShape& shape, hid_t type) {
  agree();
  attempt([&] {
    Dataset dataset{hdf5::create_dataset(file_, path, type, shape.extents(), shape.chunk()), shape};
    if (checksum_ != nullptr) {
      // With this, a check of the file can read it chunk by chunk.
      hdf5::write_attribute(dataset.handle, "slow_axes", std::int64_t{shape.slow_axes()});
    }
    reserved_bytes_ += static_cast<std::int64_t>(H5Dget_storage_size(dataset.handle));
    // MPI-IO does not say why a write failed, so there HDF5's own structures get room too. It cuts
    // the file to length on closing.
    if (is_shared()) reserved_bytes_ += room_for_headers;
    datasets_.emplace(path, std::move(dataset));
    if (partial_ && reserved_bytes_ > 0) partial_->reserve(reserved_bytes_);
  });
  agree();
  return datasets_.at(path).handle;
}

hid_t ArrayFile::scale(const std::string& path, const Coordinate& axis) {
  if (const auto known = datasets_.find(path); known != datasets_.end()) {
    if (known->second.shape.extents() != hdf5::Extents{axis.nodes.size()}) {
      throw std::logic_error("two different axes are both named " + path);
    }
    return known->second.handle;
  }
  const ArrayShape shape({axis.nodes.size()}, 0);
  const hid_t dataset = create(path, shape, H5T_IEEE_F64LE);
  attempt([&] { hdf5::check(H5DSset_scale(dataset, axis.name.c_str())); });
  if (partial_) write(path, {shape.rows(), shape.columns(), axis.nodes.data(), 0});
  agree();
  return dataset;
}

void ArrayFile::write(const std::string& path, const Patch<const double>& patch) {
  attempt([&] {
    const Dataset& dataset = datasets_.at(path);
    dataset.shape.for_each_piece(patch.rows, patch.columns, [&](const Piece& piece) {
      const double* values = row_in_patch(patch, piece, 0);
      if (patch.stride != piece.columns.size() && piece.rows.size() > 1) {
        packed_.resize(std::max(packed_.size(), piece.size()));
        double* next = packed_.data();
        for (int row = 0; row < piece.rows.size(); ++row)
          next = std::copy_n(row_in_patch(patch, piece, row), piece.columns.size(), next);
        values = packed_.data();
      }
      if (checksum_ != nullptr) checksum_->add(path, dataset.shape, piece, values);
      hdf5::write_box(dataset.handle, piece.start, piece.count, values);
      values_in_cache_ += piece.size();
      if (is_durable() && values_in_cache_ >= values_between_write_backs) {
        start_writing_back(PartialFile::path_for(path_));
        values_in_cache_ = 0;
      }
    });
  });
}

void ArrayFile::commit() {
  agree();
  attempt([&] {
    for (auto& [path, dataset] : datasets_) dataset.handle.close();
    // Through MPI-IO this makes every host sync what it has written.
    if (is_durable()) hdf5::check(H5Fflush(file_, H5F_SCOPE_LOCAL));
    file_.close();
  });
  agree();
  attempt([&] {
    if (!partial_) return;
    if (is_durable()) sync_to_disk(partial_->path());
    partial_->publish();
    if (is_durable()) sync_to_disk(std::filesystem::absolute(path_).parent_path());
  });
  agree();
}

void ArrayFile::attempt(const std::function<void()>& action) {
  failure_.attempt([&] {
    try {
      action();
    } catch (const hdf5::Error& error) {
      throw std::runtime_error("cannot write " + shown_path(path_).string() + ": " + error.what());
    }
  });
}

void ArrayFile::agree() const {
  if (world_ == nullptr) {
    failure_.rethrow();
  } else {
    failure_.share(*world_);
  }
}

}  // namespace vlasta::inline io
