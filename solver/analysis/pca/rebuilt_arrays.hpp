#pragma once

#include <map>
#include <string>
#include <vector>

#include "solver/analysis/pca/plan.hpp"
#include "solver/io/stored_arrays.hpp"

namespace vlasta::pca {

/// The length of an array of pca.h5 whose one axis is time. Throws hdf5::Error.
int times_in(const StoredArrays& file, const std::string& path);

/// One species at one stored time, from its first components.
class RebuiltSpecies {
 public:
  /// `file` is a pca.h5 of `config`. Throws hdf5::Error.
  RebuiltSpecies(StoredArrays& file, const Config& config, const SpeciesGrid& species, int time,
                 int components);

  /// Any rectangle of f.
  void fill(const Patch<double>& patch) const;

  /// L2 norms relative to that of f: of the error, as estimated, and of f less the mean.
  double error() const { return error_; }
  double spread() const { return spread_; }

 private:
  PcaShape shape_;
  int components_;
  std::vector<double> mean_;
  std::vector<double> directions_;
  std::vector<double> coefficients_;
  double error_ = 0;
  double spread_ = 0;
};

/// Shows rebuilt species as the arrays of a state. Its other parts, such as the walls' charge, are
/// those of the diagnostics at that step.
class RebuiltArrays final : public ArrayReader {
 public:
  RebuiltArrays(StoredArrays& file, const Config& config, int time, int components,
                std::filesystem::path diagnostics);

  const RebuiltSpecies& of(const std::string& species) const { return species_.at(species); }
  bool has(const std::string& path) override {
    return path.ends_with("/f") && species_.contains(path.substr(0, path.rfind('/')));
  }
  void read(const ArrayLayout& layout, const Patch<double>& patch) override;

 private:
  std::map<std::string, RebuiltSpecies> species_;
  std::filesystem::path diagnostics_;
  std::int64_t step_;
};

}  // namespace vlasta::pca
