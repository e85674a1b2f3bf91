#include "solver/io/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <sstream>
#include <utility>

#include "solver/io/file_names.hpp"

namespace vlasta::inline io {
namespace {

std::vector<std::string> paths_in(const std::string& row_contents) {
  std::vector<std::string> paths;
  std::istringstream lines(row_contents);
  for (std::string path; std::getline(lines, path);) paths.push_back(path);
  return paths;
}

/// In the order in which they first appear.
std::vector<std::string> species_in(const std::string& row_contents) {
  std::vector<std::string> species;
  for (const std::string& path : paths_in(row_contents)) {
    const std::string group = path.substr(0, path.find('/'));
    if (group != path && std::ranges::count(species, group) == 0) species.push_back(group);
  }
  return species;
}

ArrayLayout saved_layout(int rows, std::size_t width) {
  return {.path = "diagnostics/rows",
          .description = "the diagnostics rows of the earlier steps",
          .slow_axes = {counting("step", rows)},
          .fast_axes = {counting("quantity", width)},
          .only_grows = true};
}

/// Selecting by label must give the mode of that number, or fail. So a mode of several numbers
/// gets a label that is not whole.
Coordinate mode_axis(const std::vector<std::vector<int>>& modes) {
  Coordinate axis = counting("mode", modes.size());
  for (std::size_t at = 0; at < modes.size(); ++at)
    axis.nodes[at] = modes[at].size() == 1 ? modes[at].front() : axis.nodes[at] + 0.5;
  return axis;
}

}  // namespace

std::vector<Quantity> with_mode_labels(std::vector<Quantity> quantities, const Config& config) {
  for (Quantity& quantity : quantities) {
    for (Coordinate& axis : quantity.axes) {
      if (axis.name == "mode") axis = mode_axis(config.output.modes);
    }
  }
  return quantities;
}

Diagnostics::Diagnostics(const World& world, std::filesystem::path folder,
                         std::vector<Quantity> quantities, const Config& config)
    : world_(world),
      folder_(std::move(folder)),
      quantities_(with_mode_labels(std::move(quantities), config)),
      config_(config),
      offsets_{0} {
  for (const Quantity& quantity : quantities_)
    offsets_.push_back(width() + ArrayShape({"", "", {}, quantity.axes}).columns().size());
  if (world.is_root()) journal_.emplace(folder_ / file_names::diagnostics, width());
}

void Diagnostics::append(const Row& row) {
  if (std::ssize(row) != width()) throw std::logic_error("a diagnostics row has the wrong width");
  if (journal_) journal_->append(row);
  ++rows_;
  if (std::isnan(row.front())) {
    missing_rows_ = rows_;
    return;
  }
  if (first_.empty()) first_ = row;
  latest_ = row;
}

const std::string& Diagnostics::name_of(int column) const {
  return quantities_[std::ranges::upper_bound(offsets_, column) - offsets_.begin() - 1].path;
}

std::optional<Range> Diagnostics::columns_of(const std::string& path) const {
  const auto found = std::ranges::find(quantities_, path, &Quantity::path);
  if (found == quantities_.end()) return std::nullopt;
  const auto index = found - quantities_.begin();
  return Range{offsets_[index], offsets_[index + 1]};
}

std::optional<double> Diagnostics::value(const Row& row, const std::string& path) const {
  const std::optional<Range> columns = columns_of(path);
  if (!columns || row.empty()) return std::nullopt;
  return std::accumulate(row.begin() + columns->begin, row.begin() + columns->end, 0.0);
}

std::int64_t Diagnostics::rows_reached_earlier() const {
  try {
    const hdf5::Handle file = hdf5::open_file(folder_ / file_names::diagnostics);
    const hdf5::Handle times = hdf5::open_dataset(file, quantities_.front().path);
    const hdf5::Extents extents = hdf5::extents_of(times);
    if (extents.size() != 1 || extents[0] == 0) return 0;
    double last = 0;
    hdf5::read_box(times, {extents[0] - 1}, {1}, &last);
    return std::llround(last / config_.time.dt) + 1;
  } catch (const hdf5::Error&) {
    return 0;
  }
}

bool Diagnostics::publish() {
  if (rows_ == published_rows_ || known_rows().empty()) return false;
  ArrayFile file(folder_ / file_names::diagnostics);
  file.set_attribute("config", config_.resolved_toml);
  write_quantities(file);
  write_mode_numbers(file);
  file.commit();
  if (config_.output.vlp4d_energy) {
    write_text_file(folder_ / file_names::vlp4d_energy,
                    [&](std::ostream& out) { write_vlp4d_energy(out); });
  }
  published_rows_ = rows_;
  return true;
}

void Diagnostics::write_quantities(ArrayFile& file) {
  // The first quantity, time, is stored as the coordinate of all the others.
  ArrayLayout layout{"", "", {{quantities_.front().path, {}}}, {}};
  std::vector<double>& times = layout.slow_axes.front().nodes;
  times.reserve(rows_);
  journal_->for_each_block(known_rows(), [&](const Patch<const double>& block) {
    for (int row = 0; row < block.rows.size(); ++row) {
      times.push_back(block.values[row * block.stride]);
    }
  });
  for (std::size_t index = 1; index < quantities_.size(); ++index) {
    layout.path = quantities_[index].path;
    layout.description = quantities_[index].description;
    layout.fast_axes = quantities_[index].axes;
    file.declare(layout);
  }
  journal_->for_each_block(known_rows(), [&](const Patch<const double>& block) {
    const Range rows{block.rows.begin - missing_rows_, block.rows.end - missing_rows_};
    for (std::size_t index = 1; index < quantities_.size(); ++index) {
      const Range columns{0, offsets_[index + 1] - offsets_[index]};
      file.write(quantities_[index].path,
                 {rows, columns, block.values + offsets_[index], block.stride});
    }
  });
}

void Diagnostics::write_mode_numbers(ArrayFile& file) const {
  const auto& modes = config_.output.modes;
  if (modes.empty()) return;
  const ArrayLayout layout{
      "mode_numbers",
      "wavelengths of each mode that fit the box, in the order of the grid's axes",
      {mode_axis(modes)},
      {counting("direction", modes.front().size())}};
  std::vector<double> numbers;
  for (const std::vector<int>& mode : modes)
    numbers.insert(numbers.end(), mode.begin(), mode.end());
  const ArrayShape shape(layout);
  file.declare_integers(layout);
  file.write(layout.path, {shape.rows(), shape.columns(), numbers.data(), shape.columns().size()});
}

void Diagnostics::write_vlp4d_energy(std::ostream& out) {
  const int field_energy = columns_of("field_energy").value().begin;
  const int mass = columns_of("mass").value().begin;
  journal_->for_each_block(known_rows(), [&](const Patch<const double>& block) {
    for (int index = 0; index < block.rows.size(); ++index) {
      const double* row = block.values + index * block.stride;
      out << fmt::format("{:20.13e} {:20.13e} {:20.13e}\n", row[0],
                         std::log(std::sqrt(2 * row[field_energy])), row[mass] - first_[mass]);
    }
  });
}

std::string Diagnostics::row_contents() const {
  std::string paths;
  for (const Quantity& quantity : quantities_) paths += quantity.path + '\n';
  return paths;
}

void Diagnostics::save(ArrayWriter& checkpoint, int rows) {
  if (rows == 0) return;
  const ArrayLayout layout = saved_layout(rows, width());
  checkpoint.declare(layout);
  on_root(world_, [&] {
    journal_->for_each_block(
        {checkpoint.rows_kept(layout.path), rows},
        [&](const Patch<const double>& block) { checkpoint.write(layout.path, block); });
  });
}

bool Diagnostics::can_continue(const std::string& stored_contents) const {
  return species_in(stored_contents) == species_in(row_contents()) &&
         std::ranges::all_of(paths_in(stored_contents),
                             [&](const std::string& path) { return columns_of(path).has_value(); });
}

void Diagnostics::restore(ArrayReader& checkpoint, int rows, const std::string& stored_contents) {
  if (!journal_) {
    rows_ = rows;
    return;
  }
  std::vector<int> places;  // Of each stored column in a row of this run.
  for (const std::string& path : paths_in(stored_contents)) {
    const Range columns = columns_of(path).value();
    for (int column = columns.begin; column < columns.end; ++column) places.push_back(column);
  }
  const ArrayLayout layout = saved_layout(rows, places.size());
  const Range stored{0, static_cast<int>(places.size())};
  std::vector<double> values;
  Row row(width(), std::numeric_limits<double>::quiet_NaN());
  while (rows_ < rows) {
    const Range block{rows_, rows_ + std::min(rows - rows_, RowJournal::block_rows(width()))};
    values.resize(block.size() * places.size());
    checkpoint.read(layout, {block, stored, values.data(), stored.size()});
    for (auto value = values.begin(); value != values.end();) {
      for (const int place : places) row[place] = *value++;
      append(row);
    }
  }
}

}  // namespace vlasta::inline io
