#pragma once

#include <optional>

#include "solver/io/memory_arrays.hpp"
#include "solver/io/run_folder.hpp"
#include "solver/run/simulation.hpp"
#include "solver/run/time_loop.hpp"

namespace vlasta::inline driver {

/// A case that its caller steps, looks at and changes. All calls are collective.
///
/// The workers serve one model at a time. So a session that is not in use puts its state aside, in
/// memory, and takes it up again bit for bit.
class Session {
 public:
  /// With an empty `folder` it writes nothing. Throws InputError.
  Session(const World& world, std::unique_ptr<Case> config, const std::filesystem::path& folder,
          EarlierResults earlier);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Frees the workers for other uses.
  static void put_running_aside();

  /// Ends early, at a whole step, if it is asked to stop. Throws SharedFailure if a check fails.
  void step(std::int64_t count, const Surroundings& surroundings);
  std::int64_t steps_made() const { return step_; }
  const Case& config() const { return *config_; }

  const std::vector<Quantity>& quantities() const { return quantities_; }
  /// One for each step from 0 to the current one.
  const std::vector<Row>& rows();
  /// What a file of this kind would hold now, whole on every rank.
  MemoryArrays file(FileKind kind);
  MemoryArrays::Array f(int species);
  /// Goes on with these values, laid out as `f` gives them. The balances begin anew.
  void set_f(int species, std::span<const double> values);
  /// Completes the files. No other call may follow.
  void close();

 private:
  /// The model at the current step, ready to go on.
  TaskModel& model();
  void renew_model();
  void save();
  void take_rows();
  /// Gives the recorder the rows that can no longer change.
  void record_rows(std::int64_t end);
  void write_files();
  /// Waits for all steps, and throws what has gone wrong in them.
  void settle();

  const World& world_;
  std::unique_ptr<Case> config_;
  std::optional<RunFolder> folder_;
  std::optional<Simulation> simulation_;
  std::optional<Recorder> recorder_;
  std::optional<MemoryArrays> saved_;  ///< While the model is gone or used up.
  std::vector<Quantity> quantities_;
  std::vector<Row> rows_;
  std::int64_t step_ = 0;
  bool is_finite_ = true;
  std::optional<std::string> failure_;
  double startup_seconds_ = 0;
  double stepping_seconds_ = 0;
};

}  // namespace vlasta::inline driver
