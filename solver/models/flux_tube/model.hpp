#pragma once

#include "codelets/flux_tube/codelets.hpp"
#include "solver/array/reduce.hpp"
#include "solver/models/flux_tube/bracket.hpp"
#include "solver/models/flux_tube/real_view.hpp"
#include "solver/models/flux_tube/report.hpp"
#include "solver/operators/runge_kutta.hpp"

namespace vlasta::inline models::flux_tube {

/// Local gyrokinetics, spectral in x and y. Between calls, the state, its field and its moments are
/// all at one time, and their record has been submitted.
class FluxTube final : public TaskModel {
 public:
  FluxTube(const ModelContext& context, const TubeCase& config);

  void advance() override;
  bool is_within_step() const override { return time_left_ > 0; }
  bool has_converged() const override { return has_converged_; }
  void finish() override;
  std::vector<Balance> balances() const override;
  std::vector<CaseNote> closing_notes() const override { return report_.notes(); }
  ArrayLayout f_layout(int species) const override;
  void visit_f(int species, const RowVisitor& visitor) override;

 private:
  /// The tiles of a row that one stage task takes.
  struct StageUnit {
    Range batches;
    Range rings;
    StripShape shape;
  };

  void fill() override;
  void fill_from(ArrayReader& snapshot) override;
  /// Once the columns of the state have been written.
  void take_up_state() override;
  void resume(ArrayReader& checkpoint) override;
  void describe_row(RowWriter& row) const override;
  bool read_measurements() override { return measured().is_finite(); }
  void declare_file(FileKind kind, Archive& file) override;
  void declare_checkpoint(Archive& checkpoint);
  void declare_mode_structure(Archive& file);

  std::vector<StageUnit> stage_units() const;
  /// Arrays over z and the waves.
  Tiling field_tiling(const char* axis, int parts) const;
  /// Calls `submit(block, index of the unit)` for each stage task of this rank.
  void for_each_unit(const std::function<void(int, int)>& submit) const;
  Buffers tiles_of(const DistributedArray& array, int block, int unit) const;
  StageTask task_of(int block, int unit, const RungeKuttaStage& stage,
                    const StageParts& parts) const;

  /// The substeps that the time left is cut into.
  std::int64_t count_substeps();
  void take_substep(double dt);
  void take_bracket(const RungeKuttaStage& stage);
  void take_stage(const RungeKuttaStage& stage);
  void sum_sources();
  void solve_field();
  void rescale();

  void record();
  /// Waits for the record.
  const Measurement& measured();
  void agree_on_convergence();
  void hand_over_row(std::int64_t step);

  /// Of all tiles of a field or of the moments, on rank 0.
  std::function<std::vector<std::vector<double>>()> later_tiles(
      const DistributedArray& field) const;
  /// Of one of their parts.
  LaterValues in_real_space(const DistributedArray& field, int part, double scale = 1);

  const TubeCase& config_;
  const TubeGrid& grid_;
  const StepLimits& limits_;
  StripShape field_shape_;
  std::vector<StageUnit> units_;
  StagePanel cpu_panel_;
  StagePanel gpu_panel_;
  Buffer tables_;
  Buffer mode_table_;
  std::optional<Bracket> bracket_;
  std::optional<RealView> real_view_;
  std::optional<RealSpace> planes_;  ///< For the fields in files.
  // After all that tasks refer to, since their destructors wait for those tasks.
  RungeKutta g_;
  Batches batches_;
  Reduction sources_;
  Reduction moments_;
  DistributedArray field_;
  Buffer last_phi_;
  Buffer row_factors_;
  std::optional<Buffer> record_;

  std::optional<Measurement> measured_;
  std::int64_t measured_step_ = 0;  ///< The one that the record lies in, or at the end of.
  Report report_;
  double last_substep_ = 0;
  double damping_factor_ = 1;  ///< Of that substep.
  int unmeasured_substeps_ = 0;
  double time_left_ = 0;  ///< Of a step that has begun.
  bool has_converged_ = false;
  Row last_row_;  ///< That of the last whole step, within the next.
};

}  // namespace vlasta::inline models::flux_tube
