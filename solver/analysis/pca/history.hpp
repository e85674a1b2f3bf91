#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "codelets/pca/subspace.hpp"
#include "solver/io/row_journal.hpp"

namespace vlasta::pca {

/// One stored time, in the end.
struct StoredTime {
  int index = 0;
  Matrix coefficients;  ///< Samples by components.
  double squares = 0;   ///< Of f.
  double scatter = 0;   ///< The squares of f less the mean.
};

/// The samples so far, on one rank: their scatter along the kept directions, and their
/// coefficients.
///
/// A time's coefficients are noted once, in the frame of that time, with the affine map that takes
/// those of the frame before into it. They are brought into the latest frame only when asked for.
class History {
 public:
  /// Keeps the coefficients in a nameless file beside `serves`.
  History(const Dimensions& size, int components, const std::filesystem::path& serves);

  int times() const { return times_; }
  /// The squares of the coefficients of each kept direction, and then those of f less the mean.
  std::span<const double> scatters() const { return scatters_; }
  double last_component_scatter() const { return scatters_[components_ - 1]; }

  /// Takes in one time's product with a trial frame, and writes the rows for SettleTrial.
  void add(std::span<const double> product, double scatter_of_moments, const TrialSummary& summary,
           std::span<double> turn);
  /// Visits the times, the last first. Each component's coefficients are multiplied by its sign.
  void replay(std::span<const double> signs, const std::function<void(const StoredTime&)>& visit);

  /// The arrays of a checkpoint, whose paths begin with `group`.
  static std::vector<ArrayLayout> layouts(const Dimensions& size, int times,
                                          const std::string& group);
  void save(ArrayWriter& checkpoint, const std::string& group);
  void restore(ArrayReader& checkpoint, int times, const std::string& group);

 private:
  Dimensions size_;
  int components_;
  int times_ = 0;
  std::vector<double> scatters_;
  std::vector<double> record_;
  RowJournal journal_;
};

}  // namespace vlasta::pca
