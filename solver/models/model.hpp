#pragma once

#include <stdexcept>
#include <utility>

#include <optional>
#include <string>
#include <vector>

#include "solver/io/arrays.hpp"

namespace vlasta::inline models {

/// A line of `vlasta check`, or of a run's closing report.
struct CaseNote {
  std::string label;
  std::string text;
};

/// What one of the named checks has found: the cause, and the mend.
struct Finding {
  const char* check;
  std::string text;
};

/// A sum of diagnostics that a run should keep, for its closing report.
struct Balance {
  const char* label;
  /// Each with its sign: first what the grid holds, then 1 for what has left and -1 for what has
  /// come. Those that a run lacks are left out.
  std::vector<std::pair<const char*, int>> terms;
};

enum class FileKind { checkpoint, snapshot, moments, slices };

/// What the time loop needs of a physical model. Every rank makes the same calls in the same
/// order, and gets the same rows.
class Model {
 public:
  virtual ~Model() = default;

  /// What a diagnostics row holds; "time" comes first.
  virtual std::vector<Quantity> quantities() const = 0;

  /// Sets up step 0. Throws InputError on every rank if the initial state is not finite.
  virtual void start() = 0;
  /// Instead of `start`: goes on from a checkpoint written at `step`. The next row is that step's.
  virtual void restore(ArrayReader& checkpoint, std::int64_t step) = 0;

  /// Submits the tasks of a step, or of some of its substeps. It waits only when it is too far
  /// ahead of the workers.
  virtual void advance() = 0;
  void step() {
    do advance();
    while (is_within_step());
  }
  /// Whether `advance` or `restore` has left the state between two substeps. The current step is
  /// then still the last whole one, and of the files only a checkpoint may be written.
  virtual bool is_within_step() const { return false; }
  /// Whether the run has found what it is for, and ends at the current step. Never waits.
  virtual bool has_converged() const { return false; }
  /// Waits for all steps submitted. All rows before the current step's can then be taken, and
  /// std::runtime_error is thrown if the current state is not finite.
  virtual void drain() = 0;
  /// Completes the current step's row, and waits for it. This uses up the state: nothing but
  /// `take_rows` may follow.
  virtual void finish() = 0;
  /// The rows completed since the last call, in order. Never waits.
  virtual std::vector<Row> take_rows() = 0;
  /// The verdict of the first check that the run has failed. Never waits; after `drain` it covers
  /// the current step.
  virtual std::optional<std::string> failed_check() const { return std::nullopt; }
  /// After `finish`: what the user should know beside the balances.
  virtual std::vector<CaseNote> closing_notes() const { return {}; }
  virtual std::vector<Balance> balances() const { return {}; }

  /// Writes the current step of a drained model, and leaves the trajectory as it is.
  virtual void write(FileKind kind, ArrayWriter& file) = 0;
  /// The same at any whole step, in parts that are written once their tasks are done.
  virtual void post(FileKind kind, const PostPart& post) = 0;
};

}  // namespace vlasta::inline models
