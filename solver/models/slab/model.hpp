#pragma once

#include <optional>

#include "codelets/slab/stage.hpp"
#include "solver/models/slab/bracket.hpp"
#include "solver/models/slab/field.hpp"
#include "solver/models/slab/measurement.hpp"
#include "solver/models/slab/real_view.hpp"
#include "solver/models/slab/tables.hpp"
#include "solver/models/task_model.hpp"

namespace vlasta {

/// The spectral gyrokinetic slab. Between steps, the state, its moments and its field are all at
/// the whole step, and their record has been submitted.
class GyrokineticSlab final : public TaskModel {
 public:
  explicit GyrokineticSlab(const ModelContext& context);

  std::vector<Quantity> quantities() const override { return slab_quantities(config_); }
  void start() override;
  void start_from(ArrayReader& source) override;
  void restore(ArrayReader& checkpoint, std::int64_t step) override;
  void step() override;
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
  /// Takes the next of the substeps that `time` is cut into, and returns its length.
  double substep(double time, bool is_first);
  double stable_part_of(double time);
  void take_bracket(int array);
  void advance(const RungeKuttaStage& stage, SlabMoments& moments);
  SlabStage stage_of(int block, const RungeKuttaStage& stage, const StageParts& parts) const;

  void record();
  /// Waits for the record.
  const SlabMeasurement& measured();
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
  double last_substep_ = 0;
};

}  // namespace vlasta
