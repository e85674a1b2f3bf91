#pragma once

#include <optional>

#include "codelets/slab/stage.hpp"
#include "solver/models/slab/bracket.hpp"
#include "solver/models/slab/field.hpp"
#include "solver/models/slab/history.hpp"
#include "solver/models/slab/measurement.hpp"
#include "solver/models/slab/real_view.hpp"
#include "solver/models/slab/tables.hpp"
#include "solver/models/task_model.hpp"

namespace vlasta {

/// The spectral gyrokinetic slab. Between substeps, the state, its moments and its field are all at
/// one time, and their record has been submitted.
class GyrokineticSlab final : public TaskModel {
 public:
  explicit GyrokineticSlab(const ModelContext& context);

  std::vector<Quantity> quantities() const override { return slab_quantities(config_); }
  void start() override;
  void start_from(ArrayReader& source) override;
  void restore(ArrayReader& checkpoint, std::int64_t step) override;
  void step() override;
  void advance() override;
  bool is_within_step() const override { return time_left_ > 0; }
  void drain() override;
  void finish() override;

  std::vector<ArrayLayout> state_layouts() const override;
  void visit_state(int index, const StateVisitor& visitor) override;
  void save(ArrayWriter& checkpoint) override;
  void write_snapshot(ArrayWriter& file) override;
  void write_moments(ArrayWriter& file) override;

 private:
  /// Once the columns of the state have been written.
  void take_up_state();
  /// The first of the substeps that the time left is cut into.
  double choose_substep();
  void take_bracket(int array);
  void take_stage(const RungeKuttaStage& stage, SlabMoments& moments);
  SlabStage stage_of(int block, const RungeKuttaStage& stage, const StageParts& parts) const;

  void record();
  /// Waits for the record.
  const SlabMeasurement& measured();
  void judge(const SlabMeasurement& now);
  void hand_over_row(std::int64_t step);

  /// Of one part of the field or of the moments, on rank 0.
  std::vector<double> in_real_space(const Buffers& blocks, int part) const;

  SlabTables tables_;
  const SlabGrid& grid_;
  SlabShare share_;
  StripShape blocks_shape_;
  Buffer table_values_;
  Buffer mode_table_;
  std::optional<Bracket> bracket_;
  std::optional<RealView> real_view_;
  // After all that tasks refer to, since their destructors wait for those tasks.
  WaveArrays arrays_;
  SlabMoments stage_moments_;
  SlabMoments moments_;
  SlabPotential field_;
  Buffer record_;

  std::optional<SlabMeasurement> measured_;
  SlabHistory history_;
  double last_substep_ = 0;  ///< 0 until this process has taken one.
  double time_left_ = 0;     ///< Of a step that has begun.
  Row last_row_;             ///< That of the last whole step, within the next.
};

}  // namespace vlasta
