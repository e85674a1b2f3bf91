#pragma once

#include <string>

#include "runtime/world.hpp"

namespace vlasta::inline driver {

void print_error(const std::string& message);

/// While this is set, a lack of memory that nothing catches gives status 2: nothing is written yet.
void refuse_on_lack_of_memory(bool refuses);

/// While one exists, an exception that nothing catches, on any thread, ends every rank with one
/// message and status 1. Such an exception does not unwind the stack, and that is the point: the
/// destructors of a simulation wait for ranks that know nothing of the failure.
class LoneFailureHandler {
 public:
  explicit LoneFailureHandler(const World& world);
  ~LoneFailureHandler();
  LoneFailureHandler(const LoneFailureHandler&) = delete;
  LoneFailureHandler& operator=(const LoneFailureHandler&) = delete;
};

}  // namespace vlasta::inline driver
