#include "solver/run/time_loop.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/base/failure.hpp"
#include "solver/run/pacing.hpp"
#include "solver/run/stop_vote.hpp"

namespace vlasta::inline run {
namespace {

class TimeLoop {
 public:
  TimeLoop(const World& world, const Config& config, Model& model, Recorder& recorder,
           const Surroundings& surroundings)
      : world_(world),
        time_(config.time),
        model_(model),
        recorder_(recorder),
        outside_(surroundings),
        vote_(world),
        progress_(surroundings.console, time_, step_, began_) {
    if (!config.output.checkpoint_every)
      checkpoint_pace_.emplace(began_,
                               recorder.state_bytes() * world.size_on_host() / world.size());
  }

  Outcome run() {
    Outcome outcome;
    try {
      outcome.ending = advance();
      wait_for(&Model::finish);
      outcome.seconds = outside_.now() - began_;
      outcome.last_step = step_;
      on_root(world_, [&] { recorder_.publish(); });
    } catch (const SharedFailure& failure) {
      outcome.ending = Ending::failed;
      outcome.failure = failure.what();
      DeferredFailure().attempt([&] { recorder_.wait_for_series(); });
      outcome.seconds = outside_.now() - began_;
      publish_if_possible();
      outcome.last_step = completed_step();
    }
    // What went wrong after a check had failed is most likely its consequence.
    if (const std::optional<std::string> verdict = failed_check_of_any_rank(world_, model_)) {
      outcome.ending = Ending::failed;
      outcome.failure = fmt::format(
          "{}\n{}{}", *verdict, outcome.failure.empty() ? "" : "Then, " + outcome.failure + "\n",
          describe_checkpoint());
    }
    outcome.first_step = recorder_.first_step();
    outcome.writing_seconds = writing_seconds_;
    return outcome;
  }

 private:
  Ending advance() {
    Ending reason = write_due({});
    while (reason == Ending::finished && !recorder_.is_last(step_)) {
      submit_step();
      reason = write_due(look_around());
    }
    return reason;
  }

  void submit_step() {
    try {
      model_.advance();
    } catch (const std::exception&) {
      // The other ranks may be waiting for this step, so there is no agreeing with them.
      publish_if_possible();
      throw;
    }
    if (!model_.is_within_step()) ++step_;
  }

  /// The chores between two steps, or substeps. Returns what the ranks agree on.
  Ballot look_around() {
    const double now = outside_.now();
    failure_.attempt([&] {
      recorder_.take_rows();
      recorder_.publish_now_and_then(now);
    });
    outside_.note_progress(completed_step());
    progress_.update(completed_step(), now);
    const auto steps_made = static_cast<double>(completed_step() - recorder_.first_step());
    return vote_.cast({own_reason_to_stop(now), checkpoint_pace_ && checkpoint_pace_->is_due(now)},
                      steps_made > 0 ? steps_made / (now - began_) : 0);
  }

  Ending own_reason_to_stop(double now) const {
    if (failure_.happened() || model_.failed_check() || recorder_.has_series_failed())
      return Ending::failed;
    if (outside_.is_asked_to_stop()) return Ending::signal;
    if (time_.wall_limit_seconds && now >= *time_.wall_limit_seconds) return Ending::wall_limit;
    return Ending::finished;
  }

  /// Returns the reason to stop here. A stop for a failure, other than a failed check, goes no
  /// further than the wait, which throws it on every rank.
  Ending write_due(Ballot agreed) {
    if (!model_.is_within_step()) recorder_.observe(step_);
    const bool is_last = recorder_.is_last(step_);
    if (agreed == Ballot{} && !is_last && !recorder_.checkpoint_is_due(step_)) {
      const double began = outside_.now();
      recorder_.write_series_due(step_);
      writing_seconds_ += outside_.now() - began;
      return Ending::finished;
    }
    wait_for(&Model::drain);
    Ending reason = is_last ? Ending::finished : agreed.reason;
    if (failed_check_of_any_rank(world_, model_)) reason = Ending::failed;
    const bool stops = reason != Ending::finished;
    // A finished run must not leave an older checkpoint: resuming from it would undo results.
    const bool wants_one =
        is_last ? recorder_.checkpoint_step().value_or(step_) < step_ : agreed.wants_checkpoint;

    const double began = outside_.now();
    recorder_.write_series_due(step_);
    recorder_.wait_for_series();
    if (stops || recorder_.checkpoint_is_due(step_)) {
      recorder_.write_checkpoint(step_, stops || is_last);
    } else if (wants_one) {
      try_unasked_checkpoint(is_last);
    }
    writing_seconds_ += outside_.now() - began;
    return reason;
  }

  void try_unasked_checkpoint(bool is_last) {
    const double began = outside_.now();
    try {
      recorder_.require_spare_room(step_);
      recorder_.write_checkpoint(step_, is_last);
      last_one_failed_ = false;
    } catch (const SharedFailure& failure) {
      if (!std::exchange(last_one_failed_, true)) {
        progress_.say(fmt::format("warning: no checkpoint at step {}: {}. The run goes on. {}",
                                  step_, failure.what(), describe_checkpoint()));
      }
    }
    if (checkpoint_pace_) checkpoint_pace_->note_written(began, outside_.now());
  }

  std::string describe_checkpoint() const {
    const std::optional<std::int64_t> step = recorder_.checkpoint_step();
    return step ? fmt::format("Its checkpoint is of step {}.", *step) : "It has no checkpoint.";
  }

  void wait_for(void (Model::*complete)()) {
    const DeferredFailure of_state = wait_for_model(model_, complete, step_);
    // A row that is not finite comes first, as it names the earliest step.
    failure_.attempt([&] { recorder_.take_rows(); });
    failure_.share(world_);
    of_state.share(world_);
    outside_.note_progress(step_);
  }

  /// After a failure, a second one would only hide the first.
  void publish_if_possible() {
    failure_.attempt([&] { recorder_.take_rows(); });
    DeferredFailure().attempt([&] { recorder_.publish(); });
  }

  std::int64_t completed_step() const {
    return std::max<std::int64_t>(recorder_.diagnostics().rows() - 1, recorder_.first_step());
  }

  const World& world_;
  const TimeConfig& time_;
  Model& model_;
  Recorder& recorder_;
  const Surroundings& outside_;
  const double began_ = outside_.now();
  std::int64_t step_ = recorder_.first_step();  ///< Submitted so far; the workers may be behind.
  double writing_seconds_ = 0;
  std::optional<CheckpointPace> checkpoint_pace_;
  bool last_one_failed_ = false;  ///< Of the checkpoints that nobody asked for.
  DeferredFailure failure_;
  StopVote vote_;
  Progress progress_;
};

}  // namespace

DeferredFailure wait_for_model(Model& model, void (Model::*complete)(), std::int64_t step) {
  DeferredFailure failure;
  failure.attempt([&] {
    try {
      (model.*complete)();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("at step {}: {}", step, error.what()));
    }
  });
  return failure;
}

std::optional<std::string> failed_check_of_any_rank(const World& world, const Model& model) {
  const std::optional<std::string> own = model.failed_check();
  const auto lowest = static_cast<int>(-world.max(own ? -world.rank() : -world.size()));
  if (lowest == world.size()) return std::nullopt;
  return world.broadcast(own.value_or(""), lowest);
}

Outcome run_time_loop(const World& world, const Config& config, Model& model, Recorder& recorder,
                      const Surroundings& surroundings) {
  return TimeLoop(world, config, model, recorder, surroundings).run();
}

}  // namespace vlasta::inline run
