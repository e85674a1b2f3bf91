#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <utility>

#include "solver/base/failure.hpp"
#include "solver/models/model.hpp"
#include "tests/solver/io/scratch_folder.hpp"

namespace vlasta {

/// A model whose state, and "mass", is the sum of the steps so far. As with real workers its rows
/// come late, and later on some ranks than on others.
class CountingModel final : public Model {
 public:
  /// Called with each step that is reached, and the state there.
  std::function<void(std::int64_t, double&)> at_step = [](std::int64_t, double&) {};
  /// Called with the count of substeps that are done, within a step.
  std::function<void(int)> at_substep = [](int) {};
  /// Called with the state of each file, on the thread that writes it.
  std::function<void(double)> while_writing = [](double) {};
  int substeps = 1;
  std::size_t padding = 0;  ///< Values by which `write` makes a file larger.
  std::optional<std::string> verdict;
  std::optional<std::string> verdict_on_finishing;

  std::vector<Quantity> quantities() const override {
    return {{"time", "time", {}}, {"mass", "the state", {}}};
  }
  void start() override {}
  void restore(ArrayReader& checkpoint, std::int64_t step) override {
    std::array<double, 2> values{};
    checkpoint.read(layout_, {{0, 1}, {0, 2}, values.data(), 2});
    state_ = values[0];
    substeps_done_ = static_cast<int>(values[1]);
    step_ = step;
  }
  void take_step() {
    add_row();
    state_ += static_cast<double>(++step_);
    at_step(step_, state_);
    lag_ = 2 + test_world->rank();
  }
  void advance() override {
    substeps_done_ = (substeps_done_ + 1) % substeps;
    if (substeps_done_ == 0) return take_step();
    at_substep(substeps_done_);
  }
  bool is_within_step() const override { return substeps_done_ > 0; }
  std::optional<std::string> failed_check() const override { return verdict; }
  void drain() override {
    lag_ = 0;
    if (!std::isfinite(state_)) throw std::runtime_error("the state is not finite");
  }
  void finish() override {
    add_row();
    lag_ = 0;
    if (verdict_on_finishing) verdict = verdict_on_finishing;
  }
  std::vector<Row> take_rows() override {
    const auto end = rows_.end() - std::min(lag_, std::ssize(rows_));
    std::vector<Row> completed(rows_.begin(), end);
    rows_.erase(rows_.begin(), end);
    return completed;
  }
  void write(FileKind kind, ArrayWriter& file) override {
    post(kind, [&](const FilePart& part, std::size_t) { part(*test_world, file); });
  }
  void post(FileKind /*kind*/, const PostPart& post) override {
    const std::array<double, 2> values{state_, 1.0 * substeps_done_};
    const auto part = [this, values](const World& world, ArrayWriter& file) {
      while_writing(values[0]);
      on_every_rank(world, [&] {
        if (!std::isfinite(values[0])) throw std::runtime_error("the file is not finite");
      });
      file.declare(layout_);
      if (padding > 0) file.declare({"padding", "", {}, {counting("pad", padding)}});
      if (world.is_root()) file.write(layout_.path, {{0, 1}, {0, 2}, values.data(), 2});
    };
    post(part, 0);
  }

 private:
  void add_row() { rows_.push_back({static_cast<double>(step_), state_}); }

  ArrayLayout layout_{"state", "the state, and the substeps done", {}, {counting("entry", 2)}};
  std::int64_t step_ = 0;
  int substeps_done_ = 0;
  double state_ = 0;
  std::vector<Row> rows_;
  std::ptrdiff_t lag_ = 0;
};

}  // namespace vlasta
