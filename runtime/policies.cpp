#include "runtime/policies.hpp"

#include <starpu.h>

namespace vlasta::inline runtime {

std::vector<std::string> policy_names() {
  std::vector<std::string> names;
  for (starpu_sched_policy** policy = starpu_sched_get_predefined_policies(); *policy != nullptr;
       ++policy) {
    names.emplace_back((*policy)->policy_name);
  }
  return names;
}

}  // namespace vlasta::inline runtime
