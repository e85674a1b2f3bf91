#pragma once

namespace vlasta {

enum class CollisionOperator { bgk, dougherty };

}  // namespace vlasta
