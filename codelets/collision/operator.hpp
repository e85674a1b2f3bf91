#pragma once

namespace vlasta::inline codelets {

enum class CollisionOperator { bgk, dougherty };

}  // namespace vlasta::inline codelets
