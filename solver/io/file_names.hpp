#pragma once

/// What Vlasta writes into a run's folder.
namespace vlasta::inline io::file_names {

inline constexpr const char* config = "config.toml";
inline constexpr const char* diagnostics = "diagnostics.h5";
inline constexpr const char* checkpoint = "checkpoint.h5";
inline constexpr const char* checkpoint_rows = "checkpoint-rows";
inline constexpr const char* rows_suffix = ".float64";
inline constexpr const char* longer_diagnostics = "diagnostics-longer.h5";
inline constexpr const char* longer_pca = "pca-longer.h5";
inline constexpr const char* summary = "summary.json";
inline constexpr const char* vlp4d_energy = "nrj.out";
inline constexpr const char* snapshots = "snapshots";
inline constexpr const char* moments = "moments";
inline constexpr const char* slices = "slices";
inline constexpr const char* pca = "pca.h5";
inline constexpr const char* rebuilt = "rebuilt";
inline constexpr const char* rebuilt_moments = "rebuilt-moments";
inline constexpr const char* index_suffix = ".xdmf";
inline constexpr const char* paje = "paje.trace";
inline constexpr const char* plots = "plots";
inline constexpr const char* lock = ".vlasta-lock";

}  // namespace vlasta::inline io::file_names
