#pragma once

#include "solver/array/parts.hpp"
#include "solver/array/reduce.hpp"
#include "solver/array/step_log.hpp"
#include "solver/models/polar/record.hpp"
#include "solver/models/polar/watch.hpp"
#include "solver/operators/plane_field.hpp"

namespace vlasta::inline models::polar {

/// All of a polar model but the way that it moves f. Between steps f is at the whole step, and its
/// field has been solved, so f and a few numbers make a checkpoint.
class PolarModel : public TaskModel {
 public:
  void advance() final;
  std::vector<CaseNote> closing_notes() const override;
  std::vector<Balance> balances() const final { return record_->balances(); }

 protected:
  PolarModel(const ModelContext& context, const PolarConfig& config);

  /// Submits the move of f by one substep, from the field of its start.
  virtual void move_by(double dt) = 0;
  /// Over r, or over a plane.
  virtual std::vector<double> equilibrium_at(int plane, int level) const;
  /// Submits the sums over v of a row of tiles, which starts at `first_node` of its z block.
  virtual void sum_row(const PartWriter& writer, int level, const TileRow& row, int first_node,
                       Buffer& sums);
  /// Submits the profiles of a z block that are particular to the geometry.
  virtual void add_profiles(int /*block*/, Buffer& /*profiles*/) {}
  /// Over a plane: what the sums over v are weighted by, or else nothing.
  virtual std::vector<double> volumes() const { return {}; }
  void fill() override;
  void declare_file(FileKind kind, Archive& file) override;

  /// Within the current step.
  int substeps_made() const { return static_cast<int>(substeps_); }
  /// An array for each mu.
  void declare_levels(std::vector<const DistributedArray*> levels);
  /// Sums one level of f, or of an array like it, over v and the ranks.
  void sum_moments(int level, const DistributedArray& f);
  /// From the densities at the start of the moments.
  void solve_field(PlaneField::Wanted wanted) { field_->solve(moments(), wanted); }
  PlaneField& field() const { return *field_; }
  /// These have a tile for each z block and level.
  const DistributedArray& moments() const { return moments_.sum(); }
  const DistributedArray& flow() const { return field_->flow(); }
  const std::vector<PolarProblem::MuLevel>& mu_levels() const { return mu_levels_; }

  /// Groups of ranks share out the levels, and a model sees only those of its own.
  int groups() const { return context_.plan.ranks_along("mu"); }
  int group() const { return context_.rank() / (context_.plan.ranks / groups()); }
  const PolarGeometry& geometry() const { return geometry_; }
  const PolarCuts& cuts() const { return cuts_; }
  const Tiling& tiling() const { return context_.plan.tilings[group()]; }
  Buffer& velocities() { return velocities_; }

  const PolarConfig& config_;

 private:
  void begin() final;
  void take_up_state() final;
  void resume(ArrayReader& checkpoint) final;
  void describe_row(RowWriter& row) const final;
  bool read_measurements() final;

  /// Solves the field of f, and sums its profiles. A whole step also goes into the log.
  void observe(bool is_whole);
  /// Waits for the profiles of the latest observation, or of one `back` from it.
  double pace_of_flow(int back);
  /// Into how many substeps to cut what is `left` of a step.
  int parts_of(double left);
  void read_record(std::span<const double> record);
  bool leads_group() const { return context_.rank() == tiling().slow.owners().begin; }
  std::unique_ptr<PlaneField> make_field() const;
  std::unique_ptr<PolarRecord> make_record() const;
  void put_moments(Archive& file);

  PolarGeometry geometry_;
  PolarCuts cuts_;
  std::vector<PolarProblem::MuLevel> mu_levels_;
  std::unique_ptr<PlaneField> field_;
  Buffer radii_;
  Buffer velocities_;
  std::vector<const DistributedArray*> levels_;
  Reduction moments_;
  std::deque<Buffer> profiles_;  ///< Of this group's levels.
  std::unique_ptr<PolarRecord> record_;
  std::optional<Reduction> all_profiles_;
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

std::unique_ptr<PolarModel> make_semi_lagrangian(const ModelContext& context,
                                                 const PolarConfig& config);
std::unique_ptr<PolarModel> make_mapped_disc(const ModelContext& context,
                                             const PolarConfig& config);
std::unique_ptr<PolarModel> make_torus(const ModelContext& context, const PolarConfig& config);
std::unique_ptr<PolarModel> make_finite_difference(const ModelContext& context,
                                                   const PolarConfig& config);

}  // namespace vlasta::inline models::polar
