#include "codelets/common/instances.hpp"
#include "codelets/source/apply.hpp"
#include "codelets/source/sums.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(SourceTile<double>);
VLASTA_FOR_EACH(SourceTile<float>);
VLASTA_FOR_EACH_TEAM(AddUpSource);

}  // namespace vlasta::inline codelets
