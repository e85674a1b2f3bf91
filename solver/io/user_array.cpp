#include "solver/io/user_array.hpp"

#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/base/input_error.hpp"
#include "solver/config/spelling.hpp"

namespace vlasta::inline io {
namespace {

using hdf5::check;
using hdf5::Handle;

template <class Items>
std::string tuple_of(const Items& items) {
  return fmt::format("({})", fmt::join(items, ", "));
}

/// What a file says of one axis of an array. Either part may be empty.
Coordinate stored_axis(hid_t dataset, unsigned position) {
  Coordinate axis;
  const auto take = [](hid_t, unsigned, hid_t scale, void* found) {
    auto& [name, nodes] = *static_cast<Coordinate*>(found);
    std::array<char, 256> text{};
    H5DSget_scale_name(scale, text.data(), text.size());
    // netCDF marks in these words an axis that has a name and no nodes.
    const bool has_nodes = !std::string_view(text.data()).starts_with("This is a netCDF dimension");
    H5Iget_name(scale, text.data(), text.size());
    name = std::filesystem::path(text.data()).filename();
    const hid_t space = H5Dget_space(scale);
    nodes.resize(has_nodes ? std::max<hssize_t>(H5Sget_simple_extent_npoints(space), 0) : 0);
    H5Sclose(space);
    if (nodes.empty() ||
        H5Dread(scale, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, nodes.data()) < 0) {
      nodes.clear();
    }
    return herr_t{1};
  };
  if (H5DSget_num_scales(dataset, position) > 0)
    H5DSiterate_scales(dataset, position, nullptr, take, &axis);
  if (std::array<char, 256> label{};
      axis.name.empty() && H5DSget_label(dataset, position, label.data(), label.size()) > 0) {
    axis.name = label.data();
  }
  return axis;
}

}  // namespace

UserArray::UserArray(StoredState source, ArrayLayout layout)
    : source_(std::move(source)), layout_(std::move(layout)), axes_(layout_.slow_axes) {
  axes_.insert(axes_.end(), layout_.fast_axes.begin(), layout_.fast_axes.end());
  for (const Coordinate& axis : axes_) extents_.push_back(axis.nodes.size());
  try {
    open();
    check_type();
    check_shape();
    for (unsigned position = 0; position < axes_.size(); ++position) check_axis(position);
    prepare_filters();
  } catch (const hdf5::Error& error) {
    refuse(
        fmt::format("cannot read it: {}. Name a whole HDF5 file, and close it in any program "
                    "that is writing it",
                    error.what()));
  }
}

void UserArray::refuse(const std::string& problem) const {
  throw InputError(fmt::format("{}: {}: {}", source_.origin, source_.file, problem));
}

void UserArray::open() {
  if (std::error_code ignored; !std::filesystem::is_regular_file(source_.file, ignored))
    refuse("there is no such file. A relative path in a config starts at the config's folder");
  file_ = hdf5::open_file(source_.file);
  if (H5Aexists(file_, "format_version") > 0 && H5Aexists(file_, "checksum") > 0) {
    refuse("this is a checkpoint, whose velocities lag behind; name a snapshot, or use --resume");
  }
  path_ = choose_dataset();
  dataset_ = hdf5::open_dataset(file_, path_);
}

std::string UserArray::choose_dataset() const {
  const auto exists = [&](const std::string& path) {
    const hid_t dataset = H5Dopen2(file_, path.c_str(), H5P_DEFAULT);
    return dataset >= 0 && H5Dclose(dataset) >= 0;
  };
  for (const std::string& path :
       source_.dataset ? Names{*source_.dataset} : Names{layout_.path, "f"}) {
    if (exists(path)) return path;
  }
  Names all = hdf5::dataset_paths(file_);
  Names fitting = all;
  std::erase_if(fitting, [&](const std::string& path) {
    return hdf5::extents_of(hdf5::open_dataset(file_, path)).size() != extents_.size();
  });
  // A snapshot's f of another species is not this one's.
  if (!source_.dataset && H5Aexists(file_, "format_version") <= 0) {
    if (fitting.size() == 1) return fitting[0];
    if (all.size() == 1) return all[0];
  }
  if (all.empty()) refuse("it holds no dataset");
  Names& offered = fitting.empty() ? all : fitting;
  offered.resize(std::min<std::size_t>(offered.size(), 20));
  refuse(fmt::format("it has no dataset {}; set `dataset`, beside `file`, to one of {}",
                     source_.dataset.value_or(layout_.path + " or f"), listed(offered)));
}

void UserArray::check_type() const {
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset_)));
  if (kind != H5T_FLOAT && kind != H5T_INTEGER && kind != H5T_ENUM)
    refuse(path_ + " does not hold real numbers; write it as float64 or float32");
}

void UserArray::check_shape() const {
  const hdf5::Extents found = hdf5::extents_of(dataset_);
  if (found == extents_) return;
  Names names;
  for (const Coordinate& axis : axes_) names.push_back(axis.name);
  refuse(fmt::format(
      "{} has the shape {}, but the grid needs {} = {}; {}", path_, tuple_of(found),
      tuple_of(names), tuple_of(extents_),
      std::ranges::is_permutation(found, extents_) ? "transpose the array" : "change one of them"));
}

void UserArray::check_axis(unsigned position) const {
  const Coordinate found = stored_axis(dataset_, position);
  const Coordinate& wanted = axes_[position];
  if (found.name != wanted.name) {
    if (std::ranges::count(axes_, found.name, &Coordinate::name) == 0) return;
    refuse(fmt::format("axis {} of {} is {}, but the grid has {} there; transpose the array",
                       position, path_, found.name, wanted.name));
  }
  // Loose enough for nodes that were stored as float32.
  const double tolerance =
      1e-6 * std::max(std::abs(wanted.nodes.front()), std::abs(wanted.nodes.back()));
  for (std::size_t node = 0; node < std::min(found.nodes.size(), wanted.nodes.size()); ++node) {
    if (std::abs(found.nodes[node] - wanted.nodes[node]) <= tolerance) continue;
    refuse(
        fmt::format("node {} of {} is at {:.9g} in the file, and at {:.9g} on the grid; give "
                    "them the same nodes",
                    node, wanted.name, found.nodes[node], wanted.nodes[node]));
  }
}

/// A compressed chunk is unpacked whole, so those that a row passes through stay in a cache.
void UserArray::prepare_filters() {
  const Handle storage(H5Dget_create_plist(dataset_));
  const int filters = check(H5Pget_nfilters(storage));
  for (int index = 0; index < filters; ++index) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter = check(H5Pget_filter2(storage, index, nullptr, nullptr, nullptr,
                                                     name.size(), name.data(), nullptr));
    if (H5Zfilter_avail(filter) > 0) continue;
    refuse(
        fmt::format("{} is compressed with {}, which this HDF5 lacks; write it with gzip, or "
                    "uncompressed",
                    path_, name.data()));
  }
  if (filters == 0) return;
  hdf5::Extents chunk(extents_.size());
  check(H5Pget_chunk(storage, static_cast<int>(chunk.size()), chunk.data()));
  std::size_t chunks = 1;
  std::size_t bytes = chunk[0] * H5Tget_size(Handle(H5Dget_type(dataset_)));
  for (std::size_t axis = 1; axis < chunk.size(); ++axis) {
    chunks *= divide_up(extents_[axis], chunk[axis]);
    bytes *= chunk[axis];
  }
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  check(H5Pset_chunk_cache(access, 64 * chunks + 1, chunks * bytes, 1));
  dataset_.close();
  dataset_ = Handle(H5Dopen2(file_, path_.c_str(), access));
}

std::int64_t UserArray::count(std::size_t first_axis, std::size_t end_axis) const {
  return std::accumulate(extents_.begin() + first_axis, extents_.begin() + end_axis,
                         std::int64_t{1}, std::multiplies{});
}

hdf5::Extents UserArray::index_of(std::int64_t value) const {
  hdf5::Extents index;
  for (std::size_t axis = 0; axis < extents_.size(); ++axis)
    index.push_back(value / count(axis + 1, extents_.size()) % extents_[axis]);
  return index;
}

void UserArray::read_rows(int first_row, std::span<double> values) const {
  const std::size_t along = layout_.slow_axes.size() - 1;
  const std::int64_t columns = count(along + 1, extents_.size());
  const std::int64_t first = first_row * columns;
  for (std::int64_t done = 0; done < std::ssize(values);) {
    const hdf5::Extents start = index_of(first + done);
    hdf5::Extents box = extents_;
    std::fill_n(box.begin(), along, 1);
    box[along] =
        std::min<hsize_t>(extents_[along] - start[along], (values.size() - done) / columns);
    try {
      hdf5::read_box(dataset_, start, box, &values[done]);
    } catch (const hdf5::Error& error) {
      refuse(fmt::format("cannot read {}: {}", path_, error.what()));
    }
    done += static_cast<std::int64_t>(box[along]) * columns;
  }
  const double largest = with_precision(
      layout_.precision, []<class Real>() -> double { return std::numeric_limits<Real>::max(); });
  const auto bad =
      std::ranges::find_if(values, [&](double value) { return !(std::abs(value) <= largest); });
  if (bad == values.end()) return;
  refuse(fmt::format("{}[{}] is {}, which is not finite{}", path_,
                     fmt::join(index_of(first + (bad - values.begin())), ", "), *bad,
                     std::isfinite(*bad) ? " in float32" : ""));
}

void UserArray::check_values() const {
  const std::int64_t rows = count(0, layout_.slow_axes.size());
  const std::int64_t columns = count(layout_.slow_axes.size(), extents_.size());
  const auto at_once = divide_up<std::int64_t>(1 << 20, columns);
  std::vector<double> values;
  for (std::int64_t row = 0; row < rows; row += at_once) {
    values.resize(std::min(at_once, rows - row) * columns);
    read_rows(static_cast<int>(row), values);
  }
}

}  // namespace vlasta::inline io
