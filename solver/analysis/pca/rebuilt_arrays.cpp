#include "solver/analysis/pca/rebuilt_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/analysis/pca/results.hpp"
#include "solver/base/input_error.hpp"

namespace vlasta::pca {
namespace {

constexpr int members_at_once = 256;

std::vector<double> read_part(StoredArrays& file, const ArrayLayout& layout, Range rows,
                              Range columns) {
  std::vector<double> values(static_cast<std::size_t>(rows.size()) * columns.size());
  file.read(layout, {rows, columns, values.data(), columns.size()});
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw hdf5::Error(layout.path + " is not finite");
  return values;
}

Range members_from(int first, const Side& side) {
  return {first, std::min(first + members_at_once, side.size())};
}

}  // namespace

int times_in(const StoredArrays& file, const std::string& path) {
  for (const ArrayOutline& array : file.outlines()) {
    if (array.path == path && array.extents.size() == 1) return static_cast<int>(array.extents[0]);
  }
  throw hdf5::Error(path + " is missing");
}

RebuiltSpecies::RebuiltSpecies(StoredArrays& file, const Config& config, const SpeciesGrid& species,
                               int time, int components)
    : shape_(config, species), components_(components) {
  const int features = shape_.wide.features;
  const int samples = shape_.wide.samples;
  const ResultLayouts layouts(config, species, times_in(file, species.name + "/spread"));
  mean_ = read_part(file, layouts.mean, {0, 1}, {0, features});
  coefficients_ = read_part(file, layouts.coefficients, {time * samples, (time + 1) * samples},
                            {0, components});
  const std::vector<double> basis = read_part(file, layouts.basis, {0, components}, {0, features});
  for (int feature = 0; feature < features; ++feature) {
    for (int component = 0; component < components; ++component)
      directions_.push_back(basis[component * features + feature]);
  }
  error_ = read_part(file, layouts.error, {time, time + 1}, {components - 1, components})[0];
  spread_ = read_part(file, layouts.spread, {0, 1}, {time, time + 1})[0];
}

void RebuiltSpecies::fill(const Patch<double>& patch) const {
  Cpu host;
  const Side features = shape_.features.within(patch.rows, patch.columns);
  const Side samples = shape_.samples.within(patch.rows, patch.columns);
  const Matrix directions = Matrix::over(directions_.data(), shape_.wide.features, components_);
  const Matrix coefficients = Matrix::over(coefficients_.data(), shape_.wide.samples, components_);
  std::vector<double> left_room(static_cast<std::size_t>(members_at_once) * components_);
  std::vector<double> right_room(left_room.size());
  std::vector<double> values(static_cast<std::size_t>(members_at_once) * members_at_once);
  std::vector<Cell> cells;
  for (Range across = members_from(0, samples); !across.empty();
       across = members_from(across.end, samples)) {
    const Matrix right = rows_for(host, coefficients, samples, across, right_room.data());
    cells.clear();
    for (int sample = across.begin; sample < across.end; ++sample)
      cells.push_back(samples.cell(sample));
    for (Range down = members_from(0, features); !down.empty();
         down = members_from(down.end, features)) {
      const Matrix product{values.data(), down.size(), across.size()};
      multiply(host, product, rows_for(host, directions, features, down, left_room.data()),
               transposed(right));
      for (int feature = 0; feature < down.size(); ++feature) {
        const Cell cell = features.cell(down.begin + feature);
        const double mean = mean_[features.index(down.begin + feature)];
        for (int sample = 0; sample < across.size(); ++sample) {
          const int row = cell.row + cells[sample].row;
          const int column = cell.column + cells[sample].column;
          if (!patch.rows.contains(row) || !patch.columns.contains(column)) continue;
          patch.values[(row - patch.rows.begin) * patch.stride + column - patch.columns.begin] =
              mean + product(feature, sample);
        }
      }
    }
  }
}

RebuiltArrays::RebuiltArrays(StoredArrays& file, const Config& config, int time, int components,
                             std::filesystem::path diagnostics)
    : diagnostics_(std::move(diagnostics)), step_(config.pca.step_of(time)) {
  for (const SpeciesGrid& species : config.species_grids)
    species_.try_emplace(species.name, file, config, species, time, components);
}

void RebuiltArrays::read(const ArrayLayout& layout, const Patch<double>& patch) {
  if (has(layout.path)) return of(layout.path.substr(0, layout.path.rfind('/'))).fill(patch);
  try {
    const hdf5::Handle file = hdf5::open_file(diagnostics_);
    hdf5::read_box(hdf5::open_dataset(file, layout.path), {static_cast<hsize_t>(step_), 0},
                   {1, static_cast<hsize_t>(patch.columns.size())}, patch.values);
  } catch (const hdf5::Error& error) {
    throw InputError(fmt::format("{} does not give {} at step {}, which the field needs: {}",
                                 diagnostics_.string(), layout.path, step_, error.what()));
  }
}

}  // namespace vlasta::pca
