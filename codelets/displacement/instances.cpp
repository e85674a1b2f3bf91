#include "codelets/common/instances.hpp"
#include "codelets/displacement/codelet.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(ScaleRates);

}  // namespace vlasta::inline codelets
