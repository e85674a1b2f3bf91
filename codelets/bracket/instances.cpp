#include "codelets/common/instances.hpp"
#include "codelets/bracket/padded_bodies.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(PadGradients<double>);
VLASTA_FOR_EACH(PadGradients<float>);
VLASTA_FOR_EACH(MultiplyGradients<double>);
VLASTA_FOR_EACH(MultiplyGradients<float>);
VLASTA_FOR_EACH(TruncateProducts<double>);
VLASTA_FOR_EACH(TruncateProducts<float>);
VLASTA_FOR_EACH(FastestTurning<double>);
VLASTA_FOR_EACH(FastestTurning<float>);

}  // namespace vlasta::inline codelets
