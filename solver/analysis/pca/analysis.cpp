#include "solver/analysis/pca/analysis.hpp"

namespace vlasta::pca {
namespace {

/// Where even the weakest fresh direction has this share of the scatter of the last component,
/// there may be more that belong among the components.
constexpr double crowded_share = 0.25;

}  // namespace

Analysis::Analysis(TaskModel& model, int species)
    : subject_(model, species),
      size_(subject_.shape.wide),
      group_(subject_.species.name + "/"),
      weighting_(subject_.shape.moments > 0 ? std::make_unique<MomentWeighting>(subject_)
                                            : nullptr),
      narrow_(subject_, subject_.shape.narrow(), weighting_.get()),
      wide_(subject_, size_, weighting_.get()) {
  Runtime& runtime = subject_.runtime;
  runtime.reserve_scratch(subject_.work.cpu_scratch(subject_.shape),
                          subject_.work.gpu_scratch(subject_.shape));
  if constexpr (built_with_cuda) runtime.on_each_gpu([](Cuda& device) { start_blas(device); });
  if (!subject_.is_root()) return;
  settled_ = std::make_unique<Buffer>(size_.frame_size(size_.kept));
}

void Analysis::rehearse() {
  for (Trial* trial : {&wide_, &narrow_}) trial->submit(settled_.get(), 0, 1);
  if (weighting_) weighting_->measure(wide_.frame());
  // A record of the history, and the results on their way to the file.
  const HostMemory on_host((1UL * size_.samples + size_.features) *
                           (size_.kept + 2 * subject_.config.pca.components));
}

void Analysis::open(const std::filesystem::path& file) {
  if (!subject_.is_root()) return;
  history_.emplace(size_, subject_.config.pca.components, file);
  // Any orthonormal directions will do while they carry nothing.
  const HostView<double> frame = settled_->overwrite();
  for (int axis = 0; axis < size_.kept; ++axis) size_.directions(frame)(axis, axis) = 1;
}

void Analysis::sample(int time) {
  const auto search = [&](Trial& trial) {
    trial.submit(settled_.get(), time, &trial == &wide_ ? 2 : 1);
    unsettled_ = &trial;
  };
  search(time == 0 ? wide_ : narrow_);
  if (weighting_) weighting_->measure(unsettled_->frame());
  if (time > 0 && narrow_trial_fell_short()) search(wide_);
  if (subject_.is_root())
    adding_ = std::async(std::launch::async,
                         [this, trial = unsettled_] { return trial->add_to(*history_); });
}

bool Analysis::narrow_trial_fell_short() {
  const bool is_crowded =
      subject_.is_root() &&
      narrow_.weakest_fresh_scatter() > crowded_share * history_->last_component_scatter();
  return subject_.runtime.world().max(is_crowded ? 1 : 0) == 1;
}

void Analysis::settle_if_ready() {
  if (adding_.valid() && adding_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    early_failure_.attempt([&] { settle(); });
}

void Analysis::settle() {
  early_failure_.rethrow();
  if (!adding_.valid()) return;
  is_finite_ = adding_.get();
  if (!is_finite_) return;
  unsettled_->settle(*settled_);
  narrow_.open(*settled_, times());
}

void Analysis::write_results(ArrayFile& file) {
  Cpu host;
  const HostView<const double> frame = settled_->read();
  const int components = subject_.config.pca.components;
  std::vector<double> values(static_cast<std::size_t>(size_.features) * components);
  const Matrix directions{values.data(), size_.features, components};
  copy(host, directions, size_.directions(frame));
  if (weighting_) weighting_->undo(directions);
  pca::write_results(file, ResultLayouts(subject_.config, subject_.species, times()), directions,
                     size_.mean(frame), *history_);
}

ArrayLayout Analysis::saved_frame() const {
  return {group_ + "pca_frame",
          "the kept directions, a row a feature, and then the mean",
          {},
          {counting("pca_row", size_.features), counting("pca_column", size_.kept + 1)}};
}

void Analysis::declare_saved(ArrayWriter& checkpoint, int times) const {
  checkpoint.declare(saved_frame());
  for (const ArrayLayout& layout : History::layouts(size_, times, group_))
    checkpoint.declare(layout);
}

void Analysis::save(ArrayWriter& checkpoint) {
  const ArrayLayout layout = saved_frame();
  const HostView<const double> frame = settled_->read();
  checkpoint.write(layout.path, whole_patch(layout, std::span(frame)));
  history_->save(checkpoint, group_);
}

void Analysis::restore(ArrayReader& checkpoint, int times) {
  if (!history_) return;
  const ArrayLayout layout = saved_frame();
  const HostView<double> frame = settled_->overwrite();
  read_whole(checkpoint, layout, frame);
  history_->restore(checkpoint, times, group_);
}

}  // namespace vlasta::pca
