#include "solver/base/failure.hpp"

#include <string>

#include "solver/base/input_error.hpp"

namespace vlasta::inline base {

void DeferredFailure::rethrow() const {
  if (error_) std::rethrow_exception(error_);
}

void DeferredFailure::share(const World& world) const {
  const auto lowest = static_cast<int>(-world.max(error_ ? -world.rank() : -world.size()));
  if (lowest == world.size()) return;

  std::string message;
  bool bad_input = false;
  try {
    if (world.rank() == lowest) rethrow();
  } catch (const std::exception& error) {
    message = error.what();
    bad_input = dynamic_cast<const InputError*>(&error) != nullptr;
  }
  message = world.broadcast(message, lowest);
  if (world.max(bad_input ? 1 : 0) == 1) throw InputError(message);
  throw SharedFailure(message);
}

}  // namespace vlasta::inline base
