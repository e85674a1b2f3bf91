#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "solver/models/task_model.hpp"
#include "solver/pca/history.hpp"
#include "solver/pca/results.hpp"
#include "solver/pca/state_product.hpp"

namespace vlasta::pca {

/// The PCA of one species: a block incremental SVD, whose new directions come from a randomised
/// range finder. All ranks multiply their tiles, and rank 0 keeps the basis and the history.
class Analysis {
 public:
  Analysis(const ModelContext& context, TaskModel& model, int species,
           const std::filesystem::path& file);

  /// Collective, once rank 0 has settled. Submits the tasks for the stored time with this index.
  void sample(int time);
  /// For rank 0: takes the last sample into the basis and the history, unless it is not finite.
  /// This is put off until it is needed, so that it overlaps the steps that follow the sample.
  void settle();
  bool is_finite() const { return is_finite_; }

  /// These are for rank 0, once it has settled.
  int times() const { return keeper_->history.times(); }
  void write_results(ArrayFile& file);
  void save(ArrayWriter& checkpoint);

  /// These are for every rank.
  void declare_saved(ArrayWriter& checkpoint, int times) const;
  void restore(ArrayReader& checkpoint, int times);

 private:
  struct Keeper {
    Keeper(const Dimensions& size, int components, const std::filesystem::path& file);

    Buffer settled;
    Buffer summary;
    Buffer turn;
    History history;
  };

  void share_trial();
  ArrayLayout saved_frame() const;

  Runtime& runtime_;
  const Config& config_;
  const SpeciesConfig& species_;
  bool has_gpus_;
  VisitState visit_;
  std::string group_;
  PcaShape shape_;
  PcaWork work_;
  TaskOptions small_tasks_;
  Buffer trial_;
  StateProduct probes_;
  StateProduct directions_;
  StateProduct coefficients_;
  std::optional<Keeper> keeper_;
  bool is_settled_ = true;
  bool is_finite_ = true;
};

}  // namespace vlasta::pca
