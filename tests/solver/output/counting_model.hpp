#pragma once

#include <cmath>
#include <functional>
#include <stdexcept>
#include <utility>

#include "solver/models/model.hpp"
#include "tests/solver/output/scratch_folder.hpp"

namespace vlasta {

/// A model whose state, and "mass", is the sum of the steps so far. As with real workers its rows
/// come late, and later on some ranks than on others.
class CountingModel final : public Model {
 public:
  /// Called with each step that is reached, and the state there.
  std::function<void(std::int64_t, double&)> at_step = [](std::int64_t, double&) {};

  std::vector<Quantity> quantities() const override {
    return {{"time", "time", {}}, {"mass", "the state", {}}};
  }
  void start() override {}
  void restore(ArrayReader& checkpoint, std::int64_t step) override {
    checkpoint.read(layout_, {{0, 1}, {0, 1}, &state_, 1});
    step_ = step;
  }
  void step() override {
    add_row();
    state_ += static_cast<double>(++step_);
    at_step(step_, state_);
    lag_ = 2 + test_world->rank();
  }
  void drain() override {
    lag_ = 0;
    if (!std::isfinite(state_)) throw std::runtime_error("the state is not finite");
  }
  void finish() override {
    add_row();
    lag_ = 0;
  }
  std::vector<Row> take_rows() override {
    const auto end = rows_.end() - std::min(lag_, std::ssize(rows_));
    std::vector<Row> completed(rows_.begin(), end);
    rows_.erase(rows_.begin(), end);
    return completed;
  }
  void save(ArrayWriter& file) override {
    file.declare(layout_);
    if (test_world->is_root()) file.write(layout_.path, {{0, 1}, {0, 1}, &state_, 1});
  }
  void write_snapshot(ArrayWriter& file) override { save(file); }
  void write_moments(ArrayWriter& file) override { save(file); }
  void write_slices(ArrayWriter& file) override { save(file); }

 private:
  void add_row() { rows_.push_back({static_cast<double>(step_), state_}); }

  ArrayLayout layout_{"state", "the state", {}, {}};
  std::int64_t step_ = 0;
  double state_ = 0;
  std::vector<Row> rows_;
  std::ptrdiff_t lag_ = 0;
};

}  // namespace vlasta
