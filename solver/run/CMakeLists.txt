add_library(vlasta_run
  clock.cpp lone_failure.cpp pacing.cpp progress.cpp recorder.cpp report.cpp resume.cpp
  run_case.cpp signals.cpp stall_watch.cpp stop_vote.cpp summary.cpp time_loop.cpp)
target_link_libraries(vlasta_run
  PUBLIC vlasta_output PRIVATE vlasta_models vlasta_pca vlasta_trace nlohmann_json::nlohmann_json)
