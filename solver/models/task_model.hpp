#pragma once

#include "solver/array/archive.hpp"
#include "solver/config/config.hpp"
#include "solver/models/model.hpp"
#include "solver/models/slices.hpp"

namespace vlasta::inline models {

struct ModelContext : Context {
  int host_threads = 1;
  std::int64_t traced_steps = 0;  ///< 0 for no trace.
};

/// A model that runs as tasks on distributed arrays. It declares its state, and from that follow
/// its checkpoints, snapshots, slices and PCA.
class TaskModel : public Model {
 public:
  /// Changes a row of tiles of one species' state over a time `dt`, by tasks that it submits.
  using Operator = std::function<void(int species, const TileRow& row, double dt)>;

  const ModelContext& context() const { return context_; }
  const Config& config() const { return config_; }

  /// One species' f, as snapshots hold it. By default that is its state.
  virtual ArrayLayout f_layout(int species) const { return state_[species].layout; }
  /// Shows it at the current whole step: over all ranks, each value once. Collective. It need not
  /// wait for the steps so far, and leaves the trajectory as it is.
  virtual void visit_f(int species, const RowVisitor& visitor);
  /// Instead of `start`: takes the arrays of a snapshot as the state at `step`. The balances begin
  /// there, and the next row is that step's.
  void start_from(ArrayReader& snapshot, std::int64_t step);
  /// Splits one more operator into every substep.
  void add_operator(Operator added) { operators_.push_back(std::move(added)); }

  std::vector<Quantity> quantities() const final;
  void start() final;
  void restore(ArrayReader& checkpoint, std::int64_t step) final;
  void drain() final;
  void finish() override;
  std::vector<Row> take_rows() final { return std::exchange(rows_, {}); }
  std::optional<std::string> failed_check() const final { return failed_check_; }
  void write(FileKind kind, ArrayWriter& file) final;
  void post(FileKind kind, const PostPart& post) final;

 protected:
  TaskModel(const ModelContext& context, const Config& config)
      : context_(context), runtime_(context.runtime), config_(config) {}

  /// For each species in turn: the arrays that hold consecutive rows of its state, from
  /// `first_row` on. Other ranks declare the rest.
  void declare_state(ArrayLayout layout, std::vector<const DistributedArray*> parts,
                     int first_row = 0);
  void declare_state(const std::string& species, const DistributedArray& f) {
    declare_state(f.tiling().stored_as(species + "/f", "distribution function"), {&f});
  }

  /// Writes the initial state. It may throw InputError on one rank alone.
  virtual void fill() = 0;
  /// The same from a snapshot. By default that holds the state as it is.
  virtual void fill_from(ArrayReader& snapshot);
  /// Derives all else from the state at a whole step, and starts on that step's diagnostics.
  virtual void take_up_state() = 0;
  /// The same after `fill`, and after the arrays of a checkpoint have been read.
  virtual void begin() { take_up_state(); }
  virtual void resume(ArrayReader& /*checkpoint*/) { take_up_state(); }
  /// Adds any values of the diagnostics to a row, which declares them.
  virtual void describe_row(RowWriter& row) const = 0;
  /// Once all tasks are done: reads what they have measured. Returns whether that is finite.
  virtual bool read_measurements() = 0;
  /// What a checkpoint or a snapshot holds beside the state, and all that a moments file holds.
  /// Only for a checkpoint are all tasks done.
  virtual void declare_file(FileKind /*kind*/, Archive& /*file*/) {}
  /// Where the nodes lie, if the axes do not say so. All files but checkpoints hold it.
  virtual void declare_mesh(Archive& /*file*/) {}
  /// Where it is cheaper than `visit_f`: f in a column for each of the `points` of space, which are
  /// the same in every call.
  virtual const DistributedArray* sample_f(int /*species*/, std::span<const int> /*points*/) {
    return nullptr;
  }

  void begin_step(std::int64_t step);
  /// Returns whether there are any.
  bool apply_operators(double dt);
  bool has_operators() const { return !operators_.empty(); }
  /// Runs `read`, and throws on every rank the InputError that it threw on any. A dry run skips it.
  void read_input(const std::function<void()>& read) const;
  /// Has the run stop with a checkpoint, unless this check is waived. `finding` gives the cause and
  /// the mend.
  void fail_check(std::string_view name, std::int64_t step, std::string_view finding);
  /// For a StepLog. Quick steps are read back many at a time.
  int steps_a_page() const;
  /// As wide as a row of the diagnostics.
  Row blank_row() const;
  /// An array over space.
  ArrayLayout space_layout(std::string path, std::string description) const {
    return {std::move(path), std::move(description), {}, coordinates_of(config_.space_axes)};
  }

  ModelContext context_;
  Runtime& runtime_;
  std::int64_t step_ = 0;
  std::vector<Row> rows_;

 private:
  struct State {
    ArrayLayout layout;
    std::vector<const DistributedArray*> parts;
    int first_row;

    std::vector<TileRow> rows() const;
  };

  void keep_state(Archive& file) const;
  Archive archive_of(FileKind kind);

  const Config& config_;
  std::vector<State> state_;
  std::vector<Operator> operators_;
  std::deque<Slices> slices_;
  Staging staging_{context_};
  std::int64_t first_traced_step_ = 0;
  std::optional<std::string> failed_check_;
};

}  // namespace vlasta::inline models
