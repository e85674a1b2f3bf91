target_sources(vlasta_codelets PRIVATE field.cpp kernel.cpp radial_system.cpp tables.cpp)
