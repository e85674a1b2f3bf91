#include "codelets/common/instances.hpp"
#include "codelets/difference/codelet.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(AddRate);

}  // namespace vlasta::inline codelets
