#include "codelets/common/instances.hpp"
#include "codelets/displacement/codelet.hpp"
#include "codelets/displacement/shears.hpp"
#include "codelets/displacement/total_field.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(ScaleRates);
VLASTA_FOR_EACH(MakeShears);
VLASTA_FOR_EACH(AddFields);

}  // namespace vlasta::inline codelets
