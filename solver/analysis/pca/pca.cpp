#include <fmt/format.h>

#include "solver/analysis/pca/pca.hpp"

#include "solver/analysis/pca/analysis.hpp"
#include "solver/io/file_names.hpp"

namespace vlasta::inline analysis {
namespace {

class Pca final : public Plugin {
 public:
  explicit Pca(TaskModel& model)
      : world_(model.context().runtime.world()), config_(model.config()) {
    for (int index = 0; index < std::ssize(config_.species_grids); ++index)
      species_.push_back(std::make_unique<pca::Analysis>(model, index));
  }

  Row observe(std::int64_t step) override;
  void rehearse() override {
    for (const auto& analysis : species_) analysis->rehearse();
  }
  void open(const std::filesystem::path& folder) override {
    file_ = folder / file_name();
    for (const auto& analysis : species_) analysis->open(file_);
  }
  const char* file_name() const override { return file_names::pca; }
  bool publish() override;
  void save(ArrayWriter& checkpoint) override;
  void restore(ArrayReader& checkpoint, std::int64_t step) override;

 private:
  void settle();

  const World& world_;
  const Config& config_;
  std::filesystem::path file_;
  std::vector<std::unique_ptr<pca::Analysis>> species_;
  int times_ = 0;
  int published_times_ = 0;
};

Row Pca::observe(std::int64_t step) {
  for (const auto& analysis : species_) analysis->settle_if_ready();
  if (step != config_.pca.step_of(times_)) return {};
  settle();
  for (const auto& analysis : species_) analysis->sample(times_);
  ++times_;
  return {};
}

void Pca::settle() {
  on_root(world_, [&] {
    for (const auto& analysis : species_) {
      analysis->settle();
      if (analysis->is_finite()) continue;
      throw std::runtime_error(fmt::format("at step {}: the squares of f are not finite",
                                           config_.pca.step_of(times_ - 1)));
    }
  });
}

bool Pca::publish() {
  // After a sample that was not finite, a species has one time less.
  int times = times_;
  for (const auto& analysis : species_) {
    analysis->settle();
    times = std::min(times, analysis->times());
  }
  if (times == published_times_) return false;
  ArrayFile file(file_);
  file.set_attribute("config", config_.resolved_toml);
  const ArrayLayout layout{"step", "the step of each time", {}, {pca::time_axis(config_, times)}};
  std::vector<double> steps(times);
  for (int time = 0; time < times; ++time)
    steps[time] = static_cast<double>(config_.pca.step_of(time));
  file.declare_integers(layout);
  file.write(layout.path, whole_patch(layout, std::span<const double>(steps)));
  for (const auto& analysis : species_) analysis->write_results(file);
  file.commit();
  published_times_ = times;
  return true;
}

void Pca::save(ArrayWriter& checkpoint) {
  if (times_ == 0) return;
  settle();
  for (const auto& analysis : species_) analysis->declare_saved(checkpoint, times_);
  on_root(world_, [&] {
    for (const auto& analysis : species_) analysis->save(checkpoint);
  });
}

void Pca::restore(ArrayReader& checkpoint, std::int64_t step) {
  times_ = static_cast<int>(config_.pca.times_until(step));
  if (times_ == 0) return;
  on_every_rank(world_, [&] {
    for (const auto& analysis : species_) analysis->restore(checkpoint, times_);
  });
}

}  // namespace

PluginMaker pca_maker() {
  return {[](TaskModel& model) { return std::make_unique<Pca>(model); },
          [](const Config& config) { return config.pca.is_on(); }};
}

}  // namespace vlasta::inline analysis
