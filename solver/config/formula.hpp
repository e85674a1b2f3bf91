#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "solver/config/spelling.hpp"

namespace vlasta::inline config {

/// One step of a formula: a named input, or an operation on many points at once.
struct Operation {
  using Operands = std::array<const double*, 3>;
  using Kernel = std::function<void(const Operands& in, double* out, std::size_t count)>;

  std::string input;                  ///< Empty for an operation.
  Kernel kernel;                      ///< Empty for an input.
  std::vector<std::size_t> operands;  ///< Indices of earlier steps.
  std::string symbol;                 ///< Tells one operator or function from the others.
};

/// The steps that compute an expression, exactly as it is written. The last gives its value.
using Formula = std::vector<Operation>;

/// Throws InputError, which begins with `origin`.
Formula compile_formula(const std::string& text, const std::string& origin);

/// The constants and axes that an expression uses, and pi. Throws as `compile_formula` does.
Names names_in(const std::string& text, const std::string& origin);

Names function_names();

}  // namespace vlasta::inline config
