#include "codelets/common/instances.hpp"
#include "codelets/collision/split_bgk.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(FitMaxwellian);
VLASTA_FOR_EACH(RelaxTile<double>);
VLASTA_FOR_EACH(RelaxTile<float>);

}  // namespace vlasta::inline codelets
