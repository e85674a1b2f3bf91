#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "solver/analysis/pca/results.hpp"
#include "solver/analysis/pca/trial.hpp"
#include "solver/base/failure.hpp"

namespace vlasta::pca {

/// The PCA of one species, as a block incremental SVD. Rank 0 keeps the basis and the history.
class Analysis {
 public:
  Analysis(TaskModel& model, int species);

  /// The history waits in a nameless file beside this one.
  void open(const std::filesystem::path& file);
  /// For a dry run.
  void rehearse();

  /// Collective, once rank 0 has settled. Multiplies the state of the stored time with this index.
  void sample(int time);
  /// For rank 0: takes the last sample into the basis and the history, unless it is not finite.
  /// It waits for the host's share of that, which overlaps the steps that follow the sample.
  void settle();
  /// The same if that needs no wait. What it would throw, the next `settle` does.
  void settle_if_ready();
  bool is_finite() const { return is_finite_; }

  /// These are for rank 0, once it has settled.
  int times() const { return history_->times(); }
  void write_results(ArrayFile& file);
  void save(ArrayWriter& checkpoint);

  /// These are for every rank.
  void declare_saved(ArrayWriter& checkpoint, int times) const;
  void restore(ArrayReader& checkpoint, int times);

 private:
  bool narrow_trial_fell_short();
  ArrayLayout saved_frame() const;

  Subject subject_;
  const Dimensions& size_;
  std::string group_;
  std::unique_ptr<MomentWeighting> weighting_;
  Trial narrow_;
  Trial wide_;
  std::unique_ptr<Buffer> settled_;
  std::optional<History> history_;
  Trial* unsettled_ = nullptr;
  bool is_finite_ = true;
  DeferredFailure early_failure_;
  std::future<bool> adding_;  ///< Of that trial to the history, beside the next steps.
};

}  // namespace vlasta::pca
