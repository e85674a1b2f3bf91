#include "solver/run/time_loop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solver/output/failure.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/signals.hpp"
#include "solver/run/stop_vote.hpp"

namespace vlasta {
namespace {

class TimeLoop {
 public:
  TimeLoop(const World& world, const TimeConfig& time, Model& model, Recorder& recorder,
           Console console)
      : world_(world),
        time_(time),
        model_(model),
        recorder_(recorder),
        vote_(world),
        progress_(console, time, step_, began_) {}

  Outcome run() {
    Outcome outcome;
    try {
      outcome.ending = advance();
      wait_for(&Model::finish);
      outcome.seconds = process_seconds() - began_;
      on_root(world_, [&] { recorder_.publish(); });
    } catch (const SharedFailure& failure) {
      outcome.ending = Ending::failed;
      outcome.failure = failure.what();
      outcome.seconds = process_seconds() - began_;
      publish_if_possible();
    }
    outcome.first_step = recorder_.first_step();
    outcome.last_step = outcome.ending == Ending::failed ? completed_step() : step_;
    outcome.writing_seconds = writing_seconds_;
    return outcome;
  }

 private:
  Ending advance() {
    write_due(/*stopping=*/false);
    while (step_ < time_.steps) {
      submit_step();
      const Ending reason = look_around();
      const bool stopping = reason != Ending::finished && step_ < time_.steps;
      write_due(stopping);
      if (stopping) return reason;
    }
    return Ending::finished;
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

  /// The chores between two steps. Returns the ranks' agreed reason to stop.
  Ending look_around() {
    const double now = process_seconds();
    failure_.attempt([&] {
      recorder_.take_rows();
      recorder_.publish_now_and_then(now);
    });
    progress_.update(completed_step(), now);
    const auto steps_made = static_cast<double>(completed_step() - recorder_.first_step());
    return vote_.cast(own_reason_to_stop(now), steps_made / (now - began_));
  }

  Ending own_reason_to_stop(double now) const {
    if (failure_.happened() || model_.failed_check()) return Ending::failed;
    if (stop_was_signalled()) return Ending::signal;
    if (time_.wall_limit_seconds && now >= *time_.wall_limit_seconds) return Ending::wall_limit;
    return Ending::finished;
  }

  /// A stop for a failure goes no further than the wait, which throws it on every rank.
  void write_due(bool stopping) {
    const bool is_whole = !model_.is_within_step();
    if (is_whole) recorder_.sample(step_);
    if (!stopping && !(is_whole && (step_ == time_.steps || recorder_.anything_due(step_)))) return;
    wait_for(&Model::drain);
    const std::string verdict = failed_check_of_any_rank();
    const double began = process_seconds();
    recorder_.write_due(step_, stopping || !verdict.empty());
    writing_seconds_ += process_seconds() - began;
    if (!verdict.empty())
      throw SharedFailure(fmt::format("{}\nThe run left a checkpoint at step {}.", verdict, step_));
  }

  /// Empty if there is none.
  std::string failed_check_of_any_rank() const {
    return std::ranges::max(world_.gather(model_.failed_check().value_or("")));
  }

  void wait_for(void (Model::*complete)()) {
    const DeferredFailure of_state = wait_for_model(model_, complete, step_);
    // A row that is not finite comes first, as it names the earliest step.
    failure_.attempt([&] { recorder_.take_rows(); });
    failure_.share(world_);
    of_state.share(world_);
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
  const double began_ = process_seconds();
  std::int64_t step_ = recorder_.first_step();  ///< Submitted so far; the workers may be behind.
  double writing_seconds_ = 0;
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

Outcome run_time_loop(const World& world, const TimeConfig& time, Model& model, Recorder& recorder,
                      Console console) {
  return TimeLoop(world, time, model, recorder, console).run();
}

}  // namespace vlasta
