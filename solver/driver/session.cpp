#include "solver/driver/session.hpp"

#include "solver/base/input_error.hpp"
#include "solver/io/file_names.hpp"
#include "solver/run/stop_vote.hpp"
#include "solver/run/summary.hpp"

namespace vlasta::inline driver {
namespace {

constexpr double seconds_before_progress = 1;

Session* running_session = nullptr;

}  // namespace

Session::Session(const World& world, std::unique_ptr<Case> config,
                 const std::filesystem::path& folder, EarlierResults earlier)
    : world_(world), config_(std::move(config)) {
  const double began = process_seconds();
  if (config_->pca.is_on()) {
    throw InputError(config_->file +
                     ": pca: only a whole run keeps a PCA. Use vlasta.run, or remove the table");
  }
  if (!folder.empty()) folder_.emplace(world, folder, earlier, *config_);
  put_running_aside();
  TaskModel& model = simulation_.emplace(world, *config_).model();
  model.start();
  on_root(world, [&] { config_->check_soundness(); });
  quantities_ = with_mode_labels(model.quantities(), *config_);
  wait_for_model(model, &Model::drain, 0).share(world);
  if (folder_) {
    folder_->begin();
    on_every_rank(world, [&] { recorder_.emplace(world, *config_, model, folder_->path()); });
    write_files();
    recorder_->wait_for_series();
  }
  startup_seconds_ = process_seconds() - began;
  running_session = this;
}

Session::~Session() {
  if (running_session == this) running_session = nullptr;
}

void Session::put_running_aside() {
  if (running_session == nullptr) return;
  Session& session = *running_session;
  session.save();
  // The next workers may cut f in another way.
  session.saved_->share_all(session.world_);
  session.simulation_.reset();
  running_session = nullptr;
}

void Session::save() {
  if (saved_) return;
  MemoryArrays saved;
  simulation_->model().write(FileKind::checkpoint, saved);
  saved.share_small(world_);
  saved_ = std::move(saved);
}

void Session::renew_model() {
  if (simulation_) {
    simulation_->renew_model();
  } else {
    put_running_aside();
    simulation_.emplace(world_, *config_);
    running_session = this;
  }
  if (recorder_) recorder_->follow(simulation_->model());
  rows_.resize(std::min<std::size_t>(rows_.size(), step_));
}

TaskModel& Session::model() {
  if (saved_) {
    renew_model();
    simulation_->model().restore(*saved_, step_);
    saved_.reset();
    DeferredFailure().attempt([&] { simulation_->model().drain(); });
  }
  return simulation_->model();
}

void Session::take_rows() {
  std::ranges::move(simulation_->model().take_rows(), std::back_inserter(rows_));
}

void Session::record_rows(std::int64_t end) {
  const std::int64_t recorded = recorder_->diagnostics().rows();
  end = std::min(end, std::ssize(rows_));
  if (recorded < end) recorder_->append({rows_.begin() + recorded, rows_.begin() + end});
}

void Session::write_files() {
  recorder_->write_series_due(step_);
  if (!recorder_->checkpoint_is_due(step_)) return;
  settle();
  recorder_->write_checkpoint(step_, /*ends_the_run=*/false);
}

void Session::settle() {
  TaskModel& model = simulation_->model();
  DeferredFailure failure = wait_for_model(model, &Model::drain, step_);
  is_finite_ = world_.max(failure.happened() ? 1 : 0) == 0;
  take_rows();
  failure_ = failed_check_of_any_rank(world_, model);
  try {
    if (recorder_) recorder_->wait_for_series();
    failure.attempt([&] {
      if (!recorder_) return;
      record_rows(step_);
      recorder_->publish_now_and_then(process_seconds());
    });
    failure.share(world_);
  } catch (const SharedFailure& error) {
    if (!failure_) failure_ = error.what();
  }
  if (failure_) throw SharedFailure(*failure_);
}

void Session::step(std::int64_t count, const Surroundings& surroundings) {
  if (failure_) throw SharedFailure(*failure_);
  TaskModel& model = this->model();
  const double began = process_seconds();
  const std::int64_t first = step_;
  TimeConfig until = config_->time;
  until.steps = first + count;
  std::optional<Progress> progress;
  StopVote vote(world_);
  for (bool goes_on = true; goes_on && step_ < until.steps;) {
    model.step();
    ++step_;
    take_rows();
    if (recorder_) write_files();
    const double now = process_seconds();
    if (!progress && now - began > seconds_before_progress)
      progress.emplace(surroundings.console, until, first, began);
    if (progress) progress->update(std::ssize(rows_) - 1, now);
    const bool has_failed = model.failed_check() ||
                            (!rows_.empty() && !std::ranges::all_of(rows_.back(), [](double it) {
                              return std::isfinite(it);
                            }));
    const Ending wish = has_failed || surroundings.is_asked_to_stop() ? Ending::signal : Ending{};
    const auto done = static_cast<double>(std::ssize(rows_) - first);
    goes_on = vote.cast({wish}, done / (now - began)).reason == Ending::finished;
  }
  stepping_seconds_ += process_seconds() - began;
  settle();
}

const std::vector<Row>& Session::rows() {
  if (std::ssize(rows_) > step_ || !is_finite_) return rows_;
  TaskModel& model = this->model();
  take_rows();
  if (std::ssize(rows_) > step_) return rows_;
  // Only the next step would complete this row. Finishing does too, but uses up the model.
  save();
  model.finish();
  take_rows();
  return rows_;
}

MemoryArrays Session::file(FileKind kind) {
  MemoryArrays arrays;
  model().write(kind, arrays);
  arrays.share_all(world_);
  return arrays;
}

MemoryArrays::Array Session::f(int species) {
  TaskModel& model = this->model();
  Archive archive;
  archive.keep(model.f_layout(species),
               [&](const RowVisitor& visitor) { model.visit_f(species, visitor); });
  MemoryArrays arrays;
  archive.write(world_, arrays);
  arrays.share_all(world_);
  return arrays.arrays().begin()->second;
}

void Session::set_f(int species, std::span<const double> values) {
  const std::string path = model().f_layout(species).path;
  MemoryArrays snapshot = file(FileKind::snapshot);
  const std::span<double> kept = snapshot.arrays().at(path).values();
  on_every_rank(world_, [&] {
    if (values.size() != kept.size()) throw InputError("the new f does not fit the grid");
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
      throw InputError("the new f has values that are not finite");
  });
  std::ranges::copy(values, kept.begin());
  renew_model();
  simulation_->model().start_from(snapshot, step_);
  settle();
}

void Session::close() {
  if (!recorder_) return;
  if (!simulation_) model();
  rows();
  const Summary summary{.outcome = {failure_ ? Ending::failed : Ending::finished,
                                    failure_.value_or(""), 0, step_, stepping_seconds_},
                        .choices = simulation_->choices(),
                        .activity = sum_over_ranks(world_, simulation_->activity()),
                        .ranks = world_.size(),
                        .startup_seconds = startup_seconds_};
  on_root(world_, [&] {
    DeferredFailure().attempt([&] { record_rows(step_ + 1); });
    recorder_->publish();
    write_summary(folder_->path() / file_names::summary, summary);
  });
}

}  // namespace vlasta::inline driver
