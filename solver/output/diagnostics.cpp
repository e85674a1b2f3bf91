#include "solver/output/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "solver/output/file_names.hpp"

namespace vlasta {

Diagnostics::Diagnostics(const World& world, std::filesystem::path folder,
                         std::vector<Quantity> quantities, OutputConfig output)
    : world_(world),
      folder_(std::move(folder)),
      quantities_(std::move(quantities)),
      output_(std::move(output)),
      offsets_{0} {
  for (const Quantity& quantity : quantities_) {
    offsets_.push_back(width() + ArrayShape({"", "", {}, quantity.axes}).columns().size());
  }
  if (world.is_root()) journal_.emplace(folder_ / file_names::diagnostics, width());
}

void Diagnostics::append(const Row& row) {
  if (std::ssize(row) != width()) throw std::logic_error("a diagnostics row has the wrong width");
  if (journal_) journal_->append(row);
  if (rows_++ == 0) first_ = row;
  latest_ = row;
}

const std::string& Diagnostics::name_of(int column) const {
  return quantities_[std::ranges::upper_bound(offsets_, column) - offsets_.begin() - 1].path;
}

std::optional<int> Diagnostics::offset_of(const std::string& path) const {
  const auto found = std::ranges::find(quantities_, path, &Quantity::path);
  if (found == quantities_.end()) return std::nullopt;
  return offsets_[found - quantities_.begin()];
}

std::optional<double> Diagnostics::value(const Row& row, const std::string& path) const {
  const std::optional<int> offset = offset_of(path);
  if (!offset || row.empty()) return std::nullopt;
  const int end = *std::ranges::upper_bound(offsets_, *offset);
  return std::accumulate(row.begin() + *offset, row.begin() + end, 0.0);
}

void Diagnostics::publish() {
  if (rows_ == published_rows_) return;
  ArrayFile file(folder_ / file_names::diagnostics);
  write_quantities(file);
  write_mode_numbers(file);
  file.commit();
  if (output_.vlp4d_energy) {
    write_text_file(folder_ / file_names::vlp4d_energy,
                    [&](std::ostream& out) { write_vlp4d_energy(out); });
  }
  published_rows_ = rows_;
}

void Diagnostics::write_quantities(ArrayFile& file) {
  // The first quantity, time, is stored as the coordinate of all the others.
  ArrayLayout layout{"", "", {{quantities_.front().path, {}}}, {}};
  std::vector<double>& times = layout.slow_axes.front().nodes;
  times.reserve(rows_);
  journal_->for_each_block(rows_, [&](const Patch<const double>& block) {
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
  journal_->for_each_block(rows_, [&](const Patch<const double>& block) {
    for (std::size_t index = 1; index < quantities_.size(); ++index) {
      const Range columns{0, offsets_[index + 1] - offsets_[index]};
      file.write(quantities_[index].path,
                 {block.rows, columns, block.values + offsets_[index], block.stride});
    }
  });
}

void Diagnostics::write_mode_numbers(ArrayFile& file) const {
  const auto& modes = output_.modes;
  if (modes.empty()) return;
  const ArrayLayout layout{
      "mode_numbers",
      "wavelengths of each mode that fit the box, in the order of the grid's axes",
      {counting("mode", modes.size())},
      {counting("direction", modes.front().size())}};
  std::vector<double> numbers;
  for (const std::vector<int>& mode : modes)
    numbers.insert(numbers.end(), mode.begin(), mode.end());
  const ArrayShape shape(layout);
  file.declare_integers(layout);
  file.write(layout.path, {shape.rows(), shape.columns(), numbers.data(), shape.columns().size()});
}

void Diagnostics::write_vlp4d_energy(std::ostream& out) {
  const int field_energy = offset_of("field_energy").value();
  const int mass = offset_of("mass").value();
  journal_->for_each_block(rows_, [&](const Patch<const double>& block) {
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

ArrayLayout Diagnostics::saved_layout(int rows) const {
  return {"diagnostics/rows",
          "the diagnostics rows of the earlier steps",
          {counting("step", rows)},
          {counting("quantity", width())}};
}

void Diagnostics::save(ArrayFile& checkpoint, int rows) {
  if (rows == 0) return;
  const ArrayLayout layout = saved_layout(rows);
  checkpoint.declare(layout);
  on_root(world_, [&] {
    journal_->for_each_block(
        rows, [&](const Patch<const double>& block) { checkpoint.write(layout.path, block); });
  });
}

void Diagnostics::restore(ArrayReader& checkpoint, int rows) {
  if (!journal_) {
    rows_ = rows;
    return;
  }
  const ArrayLayout layout = saved_layout(rows);
  std::vector<double> values;
  while (rows_ < rows) {
    const Range block{rows_, rows_ + std::min(rows - rows_, RowJournal::block_rows(width()))};
    values.resize(static_cast<std::size_t>(block.size()) * width());
    checkpoint.read(layout, {block, {0, width()}, values.data(), width()});
    for (auto row = values.begin(); row != values.end(); row += width()) {
      append({row, row + width()});
    }
  }
}

}  // namespace vlasta
