#pragma once

#include <string>
#include <vector>

namespace vlasta::inline runtime {

/// The scheduling policies that can be asked for by name. Needs no started runtime.
std::vector<std::string> policy_names();

}  // namespace vlasta::inline runtime
