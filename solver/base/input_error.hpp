#pragma once

#include <stdexcept>

namespace vlasta::inline base {

/// The user's input is at fault, and nothing has been written: exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace vlasta::inline base
