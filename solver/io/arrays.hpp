#pragma once

#include <functional>
#include <string_view>

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "runtime/precision.hpp"
#include "runtime/range.hpp"
#include "runtime/world.hpp"
#include "solver/base/axis.hpp"

namespace vlasta::inline io {

/// A named axis of a stored array.
struct Coordinate {
  std::string name;
  std::vector<double> nodes;
};

/// The axis 0, 1, 2, ...
inline Coordinate counting(const std::string& name, std::size_t count) {
  Coordinate coordinate{name, std::vector<double>(count)};
  std::iota(coordinate.nodes.begin(), coordinate.nodes.end(), 0);
  return coordinate;
}

/// Slowest first.
inline std::vector<Coordinate> coordinates_of(std::span<const Axis> axes) {
  std::vector<Coordinate> coordinates;
  for (const Axis& axis : axes) {
    coordinates.insert(coordinates.begin(), {axis.name, coordinate_arrays({&axis, 1})});
  }
  return coordinates;
}

/// A stored array, seen as a matrix: its slow axes, flattened, count the rows, and its fast axes
/// the columns. For f these are the velocity and the space axes. Both lists are slowest first, and
/// either may be empty.
struct ArrayLayout {
  std::string path;  ///< Such as "phi" or "electrons/f".
  std::string description;
  std::vector<Coordinate> slow_axes;
  std::vector<Coordinate> fast_axes;
  Precision precision = Precision::float64;  ///< In the file; patches hold doubles all the same.
  bool is_contiguous = false;  ///< In the file, which suits an array written in whole rows.
  /// A history in a checkpoint: rank 0 writes it in whole rows, in order, and they never change.
  bool only_grows = false;
};

/// A rectangle of that matrix in memory, its rows `stride` values apart.
template <class Value>
struct Patch {
  Range rows;
  Range columns;
  Value* values = nullptr;
  std::int64_t stride = 0;
};

/// All of an array, from the start of `values`.
template <class Value>
Patch<Value> whole_patch(const ArrayLayout& layout, std::span<Value> values) {
  const auto count = [](const std::vector<Coordinate>& axes) {
    int points = 1;
    for (const Coordinate& axis : axes) points *= static_cast<int>(axis.nodes.size());
    return points;
  };
  const int columns = count(layout.fast_axes);
  return {{0, count(layout.slow_axes)}, {0, columns}, values.data(), columns};
}

class ArrayWriter {
 public:
  virtual ~ArrayWriter() = default;
  /// Every rank declares the same arrays in the same order, before any is written.
  virtual void declare(const ArrayLayout& layout) = 0;
  /// Each rank writes any number of patches; over all ranks they cover the array once.
  virtual void write(const std::string& path, const Patch<const double>& patch) = 0;
  /// How many first rows of a declared array that only grows are kept already, and must be skipped.
  virtual int rows_kept(const std::string& /*path*/) const { return 0; }
};

/// A part of a file's writing, which may run on another thread, with that thread's own World. It
/// throws on all ranks or on none.
using FilePart = std::function<void(const World&, ArrayWriter&)>;
/// Has parts run in order. `bytes` is the memory that one holds until then.
using PostPart = std::function<void(FilePart, std::size_t bytes)>;

class ArrayReader {
 public:
  virtual ~ArrayReader() = default;
  /// An earlier version may not have stored an array. Every rank gets the same answer.
  virtual bool has(const std::string& path) = 0;
  /// Each rank reads any patches it likes, however the array was cut when it was written.
  virtual void read(const ArrayLayout& layout, const Patch<double>& patch) = 0;
};

inline void read_whole(ArrayReader& file, const ArrayLayout& layout, std::span<double> values) {
  file.read(layout, whole_patch(layout, values));
}

/// One entry of a diagnostics row: a number, or an array over `axes`.
struct Quantity {
  std::string path;  ///< Such as "mass" or "electrons/momentum_x".
  std::string description;
  std::vector<Coordinate> axes;
};

/// The values of all the quantities at one step, one after the other.
using Row = std::vector<double>;

/// A model declares each diagnostic by adding its value to a row.
class RowWriter {
 public:
  /// Also lists the quantities in `described`, unless that is null.
  explicit RowWriter(std::vector<Quantity>* described = nullptr) : described_(described) {}

  void add(std::string_view name, std::string_view description, double value) {
    describe(name, description, nullptr);
    row.push_back(value);
  }
  void add(std::string_view name, std::string_view description, const Coordinate& axis,
           std::span<const double> values) {
    describe(name, description, &axis);
    row.insert(row.end(), values.begin(), values.end());
  }

  std::string_view group;  ///< Of what is added next, such as a species.
  Row row;

 private:
  void describe(std::string_view name, std::string_view description, const Coordinate* axis) {
    if (described_ == nullptr) return;
    described_->push_back({std::string(group).append(group.empty() ? "" : "/").append(name),
                           std::string(description),
                           axis != nullptr ? std::vector{*axis} : std::vector<Coordinate>{}});
  }

  std::vector<Quantity>* described_;
};

}  // namespace vlasta::inline io
