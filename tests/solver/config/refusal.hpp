#pragma once

#include <string>

#include "solver/base/input_error.hpp"

namespace vlasta {

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace vlasta
