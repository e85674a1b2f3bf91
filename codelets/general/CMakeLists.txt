target_sources(vlasta_codelets PRIVATE closures.cpp knots.cpp plan.cpp tables.cpp)
