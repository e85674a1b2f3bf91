#include "codelets/common/instances.hpp"
#include "codelets/torus/filter.hpp"
#include "codelets/torus/lines.hpp"
#include "codelets/torus/moments.hpp"
#include "codelets/torus/planes.hpp"
#include "codelets/torus/sources.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(MakeMotion);
VLASTA_FOR_EACH_CACHED(ShiftLines<false>);
VLASTA_FOR_EACH_CACHED(ShiftLines<true>);
VLASTA_FOR_EACH(GatherTorus);
VLASTA_FOR_EACH(AddTorusPlanes);
VLASTA_FOR_EACH_LINE(AddTorusRing);
VLASTA_FOR_EACH(FilterPoloidally);
VLASTA_FOR_EACH(WeighBuffer);
VLASTA_FOR_EACH(RelaxAndHeat);

}  // namespace vlasta::inline codelets
