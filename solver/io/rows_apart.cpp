#include "solver/io/rows_apart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <sstream>

#include "solver/io/file_names.hpp"
#include "solver/io/files.hpp"
#include "solver/io/own_files.hpp"

namespace vlasta::inline io {
namespace {

namespace fs = std::filesystem;

constexpr std::streamsize bytes_a_value = sizeof(double);

}  // namespace

RowsApart::RowsApart(const fs::path& run_folder, const std::string& listing)
    : folder_(run_folder / file_names::checkpoint_rows) {
  std::istringstream lines(listing);
  Array array;
  for (std::uint64_t sum = 0;
       lines >> array.values >> sum && std::getline(lines.ignore(), array.path);) {
    array.checksum = Checksum(sum);
    arrays_.push_back(array);
  }
}

std::string RowsApart::listing() const {
  std::string text;
  for (const Array& array : arrays_)
    text += fmt::format("{} {} {}\n", array.values, array.checksum.own_sum(), array.path);
  return text;
}

std::size_t RowsApart::index_of(const std::string& path) const {
  return std::ranges::find(arrays_, path, &Array::path) - arrays_.begin();
}

fs::path RowsApart::file_of(std::size_t index) const {
  return folder_ / fmt::format("{}{}", index, file_names::rows_suffix);
}

void RowsApart::declare(const std::string& path) {
  const std::size_t index = index_of(path);
  if (index == arrays_.size()) arrays_.push_back({path});
  fs::create_directories(folder_);
  const fs::path file = file_of(index);
  if (!std::ofstream(file, std::ios::app)) throw_file_error("write", file);
  Array& array = arrays_[index];
  if (std::cmp_less(fs::file_size(file), array.values * bytes_a_value)) array = {path};
  // An append that failed may have left a part of its rows.
  fs::resize_file(file, array.values * bytes_a_value);
}

int RowsApart::rows(const std::string& path) const {
  return has(path) ? arrays_[index_of(path)].rows : 0;
}

void RowsApart::append(const std::string& path, const Patch<const double>& patch) {
  const std::size_t index = index_of(path);
  Array grown = arrays_.at(index);
  if (patch.rows.begin != grown.rows) throw std::logic_error(path + " does not only grow");
  std::ofstream file(file_of(index), std::ios::app | std::ios::binary);
  for (int row = 0; row < patch.rows.size(); ++row) {
    const std::span<const double> values(patch.values + row * patch.stride, patch.columns.size());
    file.write(reinterpret_cast<const char*>(values.data()), std::ssize(values) * bytes_a_value);
    grown.checksum.add(grown.values, values);
    grown.values += std::ssize(values);
  }
  file.close();
  if (!file) throw_file_error("write", file_of(index));
  grown.rows = patch.rows.end;
  arrays_[index] = grown;
}

void RowsApart::sync() const {
  for (std::size_t index = 0; index < arrays_.size(); ++index) sync_to_disk(file_of(index));
  sync_to_disk(folder_);
}

void RowsApart::remove() {
  arrays_.clear();
  remove_checkpoint_rows(folder_.parent_path());
}

bool RowsApart::verify() {
  std::vector<double> block(1 << 17);
  for (std::size_t index = 0; index < arrays_.size(); ++index) {
    Array& array = arrays_[index];
    std::ifstream file(file_of(index), std::ios::binary);
    Checksum found;
    for (std::int64_t first = 0; file && first < array.values; first += std::ssize(block)) {
      const std::int64_t count = std::min(array.values - first, std::ssize(block));
      file.read(reinterpret_cast<char*>(block.data()), count * bytes_a_value);
      found.add(first, std::span(block).first(count));
    }
    array.is_verified = file && found.own_sum() == array.checksum.own_sum();
  }
  return std::ranges::all_of(arrays_, &Array::is_verified);
}

void RowsApart::read(const std::string& path, const Patch<double>& patch) const {
  const std::size_t index = index_of(path);
  const bool is_verified = arrays_.at(index).is_verified;
  const std::streamsize row_bytes = patch.columns.size() * bytes_a_value;
  std::ifstream file(file_of(index), std::ios::binary);
  file.seekg(patch.rows.begin * row_bytes);
  for (int row = 0; row < patch.rows.size(); ++row) {
    double* values = patch.values + row * patch.stride;
    if (!is_verified) {
      std::fill_n(values, patch.columns.size(), std::numeric_limits<double>::quiet_NaN());
    } else if (!file.read(reinterpret_cast<char*>(values), row_bytes)) {
      throw_file_error("read", file_of(index));
    }
  }
}

}  // namespace vlasta::inline io
