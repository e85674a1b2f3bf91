#include "solver/models/vlasov_poisson/profile.hpp"

#include <stdexcept>
#include <utility>
#include <vector>

#include "solver/input_error.hpp"

namespace vlasta {

Profile::Profile(std::size_t size, bool varies, Fill fill) : fill_(std::move(fill)) {
  if (varies) {
    for (int index = 0; index < times_in_flight; ++index) buffers_.emplace_back(size);
    return;
  }
  std::vector<double> values(size);
  fill_(0, values);
  buffers_.emplace_back(values);
}

Buffer& Profile::at(double time) {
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

}  // namespace vlasta
