#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "codelets/polar_field/field.hpp"
#include "codelets/reduction/all_sum.hpp"
#include "solver/models/polar/record.hpp"
#include "solver/models/polar/watch.hpp"
#include "solver/models/state_files.hpp"
#include "solver/models/step_log.hpp"
#include "solver/models/task_model.hpp"

namespace vlasta {

/// All of a polar model but the way that it moves f. Between steps f is at the whole step, and its
/// field has been solved, so f and a few numbers make a checkpoint.
class PolarModel : public TaskModel {
 public:
  std::vector<Quantity> quantities() const final { return record_.quantities(); }
  void start() final;
  void restore(ArrayReader& checkpoint, std::int64_t step) final;
  void start_from(ArrayReader& source) final;
  void step() final;
  void drain() final;
  void finish() final;
  std::vector<CaseNote> closing_notes() const final;

  std::vector<ArrayLayout> state_layouts() const final;
  void visit_state(int index, const StateVisitor& visitor) final;
  void save(ArrayWriter& checkpoint) final;
  void write_snapshot(ArrayWriter& file) final;
  void write_moments(ArrayWriter& file) final;

 protected:
  explicit PolarModel(const ModelContext& context);

  /// Submits the move of f by one substep, from the field of its start.
  virtual void move_by(double dt) = 0;
  /// The tiles of one ring that this rank holds, a strip for each space block.
  virtual std::vector<StateStrip> strips(int ring) const = 0;

  /// Sums a ring of f, or of an array like it, over v and the ranks.
  void sum_moments(int ring, const std::vector<StateStrip>& strips);
  Buffer& moments(int slab, int ring);
  /// From the densities at the start of the moments.
  void solve_field(PolarField::Wanted wanted);
  Buffer& flow(int slab, int ring) const { return *field_.flows(slab)[ring]; }

  const PolarGeometry& geometry() const { return geometry_; }
  const PolarCuts& cuts() const { return cuts_; }
  const Tiling& tiling() const { return plan_.tilings[0]; }
  Buffer& velocities() { return velocities_; }

 private:
  std::vector<StateStrip> strips_in_state(int ring) const;
  void fill(int ring);
  /// Solves the field of f, and sums its profiles. A whole step also goes into the log.
  void observe(bool is_whole);
  /// Waits for the profiles of the latest observation, or of one `back` from it.
  double pace_of_flow(int back);
  /// Into how many substeps to cut what is `left` of a step.
  int parts_of(double left);
  /// What a checkpoint holds beside f.
  std::array<double*, 5> history();
  /// False if there is none.
  bool restore_history(ArrayReader& checkpoint);
  void read_record(std::span<const double> record);
  WholeArray potential();

  PolarGeometry geometry_;
  PolarCuts cuts_;
  PolarField field_;
  Buffer radii_;
  Buffer velocities_;
  std::deque<AllSum> moments_;  ///< By slab, and then by ring.
  std::deque<Buffer> profiles_;
  PolarRecord record_;
  StepLog log_;
  std::int64_t next_row_ = 0;
  bool is_finite_ = true;
  PolarWatch watch_;
  PolarHealth health_;                  ///< Of the latest row.
  std::deque<double> unread_substeps_;  ///< Of each step in the log.
  double substeps_ = 0;                 ///< Of the current step.
  double pace_of_waves_;
  /// That of the flow a substep ago, so that the workers have a substep in hand while it is read.
  double pace_of_flow_ = 0;
  std::array<Buffer, 2> gauges_;  ///< The profiles of the last two observations.
  int latest_gauge_ = 0;
};

/// Has `config` record the modes that the run of this checkpoint began with.
void keep_modes_of(ArrayReader& checkpoint, Config& config);

std::unique_ptr<PolarModel> make_guiding_centre(const ModelContext& context);
std::unique_ptr<PolarModel> make_semi_lagrangian(const ModelContext& context);
std::unique_ptr<PolarModel> make_finite_difference(const ModelContext& context);

}  // namespace vlasta
