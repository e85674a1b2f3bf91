#pragma once

#include <cstdlib>
#include <string_view>

namespace vlasta::inline runtime {

/// Whether to take one of the ways round StarPU. VLASTA_WITHOUT lists those to leave out, so that
/// what each gains can be timed on any machine.
inline bool takes_shortcut(std::string_view name) {
  const char* left_out = std::getenv("VLASTA_WITHOUT");
  return left_out == nullptr || std::string_view(left_out).find(name) == std::string_view::npos;
}

}  // namespace vlasta::inline runtime
