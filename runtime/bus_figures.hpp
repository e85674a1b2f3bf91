#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace vlasta::inline runtime {

/// Of copies from pinned memory to a GPU. It takes a few milliseconds.
double measure_bus_bytes_per_second(int gpu);

/// Writes the files of StarPU's bus calibration. Without them it would take seconds to time every
/// GPU that CUDA shows it, and reset each, though other ranks are using them.
/// `bytes_per_second` has an entry for each such GPU, with 0 for one that this rank leaves alone.
void write_bus_figures(const std::filesystem::path& model_folder, const std::string& host,
                       const std::vector<double>& bytes_per_second);

}  // namespace vlasta::inline runtime
