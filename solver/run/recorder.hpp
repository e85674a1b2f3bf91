#pragma once

#include <deque>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/io/checkpoint.hpp"
#include "solver/io/checkpoint_writer.hpp"
#include "solver/io/diagnostics.hpp"
#include "solver/io/series.hpp"
#include "solver/models/model.hpp"
#include "solver/models/plugin.hpp"
#include "solver/run/pacing.hpp"

namespace vlasta::inline run {

/// Knows which files are due at which step, and has the model fill them.
class Recorder {
 public:
  /// Changes nothing in `folder`, which exists. It may throw on rank 0 alone.
  Recorder(const World& world, const Config& config, Model& model, std::filesystem::path folder,
           std::span<const std::unique_ptr<Plugin>> plugins = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Collective. Puts the model and the diagnostics back to where `checkpoint` was written.
  void restore(Checkpoint& checkpoint);
  std::int64_t first_step() const { return restored_step_.value_or(0); }

  /// Takes the rows that the model has completed. Throws at the first that is not finite.
  void take_rows() { append(model_->take_rows()); }
  void append(std::vector<Row> rows);
  /// From now on, of another model of the same case.
  void follow(Model& model) { model_ = &model; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  /// On rank 0: the rows that an earlier attempt at this run had reached. Its diagnostics.h5 and
  /// its plugins' files stay until this one has as many.
  std::int64_t earlier_rows() const { return earlier_rows_; }
  /// Brings diagnostics.h5, the plugins' files and the indexes up to date. Only rank 0 does
  /// anything.
  void publish();
  /// The same, each at its PublicationPace.
  void publish_now_and_then(double now);

  /// Collective. Lets the plugins see this step; the model need not be drained.
  void observe(std::int64_t step);
  /// Collective. Starts the snapshots, moments and slices of this step on their way.
  void write_series_due(std::int64_t step);
  /// Whether one of those has failed. Never waits.
  bool has_series_failed() { return writer_ && writer_->has_failed(); }
  /// Collective. Waits for all of them, and throws SharedFailure if one has failed. The calls on
  /// checkpoints need that, and a drained model.
  void wait_for_series();

  bool is_last(std::int64_t step) const;
  /// Whether the config asks for one at this step.
  bool checkpoint_is_due(std::int64_t step) const;
  /// The step of the one in the folder.
  std::optional<std::int64_t> checkpoint_step() const { return checkpoint_step_; }
  double state_bytes() const;
  /// The one that `ends_the_run` holds all rows, however many they are.
  void write_checkpoint(std::int64_t step, bool ends_the_run);
  /// Collective. Throws SharedFailure if a first checkpoint would crowd out the run's results.
  void require_spare_room(std::int64_t step) const;

 private:
  struct Periodic {
    Series files;
    std::int64_t every;
    FileKind kind;
  };
  /// A file that is replaced as it grows.
  struct Publication {
    std::filesystem::path file;
    std::function<bool()> update;  ///< Returns whether it wrote the file.
    PublicationPace pace = {};
  };

  bool is_due(std::int64_t every, std::int64_t step) const;
  void keep_observed(Archive& checkpoint);
  bool may_replace_earlier_files();
  bool update(const Publication& publication);

  const World& world_;
  const Config& config_;
  Model* model_;
  std::span<const std::unique_ptr<Plugin>> plugins_;
  std::deque<Row> observed_;  ///< By the plugins, for each step whose row is still to come.
  std::filesystem::path folder_;
  Diagnostics diagnostics_;
  CheckpointWriter checkpoints_;
  std::vector<Periodic> periodic_;
  std::vector<Publication> publications_;
  double looked_at_ = 0;  ///< When those were last looked at.
  Row last_observed_;
  std::int64_t earlier_rows_ = 0;
  std::optional<std::int64_t> restored_step_;
  std::optional<std::int64_t> checkpoint_step_;
  std::optional<WriterThread> writer_;
};

}  // namespace vlasta::inline run
