#include "solver/operators/time_table.hpp"

#include <stdexcept>
#include <utility>
#include <vector>

#include "solver/base/input_error.hpp"

namespace vlasta::inline operators {

TimeTable::TimeTable(std::size_t size, Function function) : fill_(std::move(function.fill)) {
  // So many times may be in use at once before the host waits for the tasks.
  constexpr int times_in_flight = 4;
  if (DryRun::current() != nullptr) fill_ = [](double, std::span<double>) {};
  if (function.varies) {
    for (int index = 0; index < times_in_flight; ++index) buffers_.emplace_back(size);
    return;
  }
  std::vector<double> values(size);
  fill_(0, values);
  buffers_.emplace_back(values);
}

Buffer& TimeTable::at(double time) {
  if (buffers_.size() == 1 || time_ == time) return buffers_[current_];
  time_ = time;
  current_ = (current_ + 1) % buffers_.size();
  try {
    fill_(time, buffers_[current_].overwrite().subspan(0));
  } catch (const InputError& error) {
    // Results have been written by now, so this is a failure of the run.
    throw std::runtime_error(error.what());
  }
  return buffers_[current_];
}

}  // namespace vlasta::inline operators
