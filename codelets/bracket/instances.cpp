#include "codelets/common/instances.hpp"
#include "codelets/bracket/padded_bodies.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(PadGradients);
VLASTA_FOR_EACH(MultiplyGradients);
VLASTA_FOR_EACH(TruncateProducts);
VLASTA_FOR_EACH(FastestTurning);

}  // namespace vlasta::inline codelets
