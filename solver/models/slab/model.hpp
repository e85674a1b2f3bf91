#pragma once

#include "codelets/slab/codelets.hpp"
#include "solver/array/reduce.hpp"
#include "solver/models/slab/bracket.hpp"
#include "solver/models/slab/history.hpp"
#include "solver/models/slab/real_view.hpp"
#include "solver/operators/runge_kutta.hpp"

namespace vlasta::inline models::slab {

/// The spectral gyrokinetic slab. Between substeps, the state, its moments and its field are all at
/// one time, and their record has been submitted.
class GyrokineticSlab final : public TaskModel {
 public:
  GyrokineticSlab(const ModelContext& context, const SlabConfig& config);

  void advance() override;
  bool is_within_step() const override { return time_left_ > 0; }
  void finish() override;
  std::vector<Balance> balances() const override {
    return {
        {"energy", {{"free_energy", 1}, {"integrated_dissipation", 1}, {"integrated_drive", -1}}}};
  }
  ArrayLayout f_layout(int species) const override;
  void visit_f(int species, const RowVisitor& visitor) override;
  void start_from(ArrayReader& source) override;

 private:
  void fill() override;
  /// Once the columns of the state have been written.
  void take_up_state() override;
  void resume(ArrayReader& checkpoint) override;
  void describe_row(RowWriter& row) const override;
  bool read_measurements() override { return measured().is_finite(); }
  void declare_file(FileKind kind, Archive& file) override;
  void declare_checkpoint(Archive& checkpoint);

  /// The first of the substeps that the time left is cut into.
  double choose_substep();
  void take_bracket(const RungeKuttaStage& stage);
  void take_stage(const RungeKuttaStage& stage, Reduction& moments);
  void sum_moments();
  void solve_field(const Reduction& moments);
  StageTask task_of(int block, const RungeKuttaStage& stage, const StageParts& parts) const;
  /// Arrays over z and the waves.
  Tiling field_tiling(const char* axis, int parts) const;
  Range own_mus() const;

  void record();
  /// Waits for the record.
  const SlabMeasurement& measured();
  void judge(const SlabMeasurement& now);
  void hand_over_row(std::int64_t step);

  /// Of one part of the field or of the moments, on rank 0.
  LaterValues in_real_space(const DistributedArray& field, int part, double scale = 1);

  const SlabConfig& config_;
  SlabTables tables_;
  const SlabGrid& grid_;
  StripShape row_shape_;
  StripShape field_shape_;
  Buffer table_values_;
  Buffer mode_table_;
  std::optional<Bracket> bracket_;
  std::optional<RealView> real_view_;
  std::optional<RealSpace> planes_;  ///< For the fields in files.
  // After all that tasks refer to, since their destructors wait for those tasks.
  RungeKutta g_;
  Batches batches_;
  Reduction densities_;  ///< Of the stages within a step.
  Reduction moments_;
  DistributedArray field_;
  std::optional<Buffer> record_;

  std::optional<SlabMeasurement> measured_;
  SlabHistory history_;
  double last_substep_ = 0;  ///< 0 until this process has taken one.
  double time_left_ = 0;     ///< Of a step that has begun.
  Row last_row_;             ///< That of the last whole step, within the next.
};

}  // namespace vlasta::inline models::slab
