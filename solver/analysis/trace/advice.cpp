#include "solver/analysis/trace/advice.hpp"

#include <utility>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "solver/analysis/trace/text.hpp"

namespace vlasta::inline analysis {
namespace {

/// StarPU spends some microseconds on a task, which shows beside tasks shorter than this.
constexpr double short_task_microseconds = 100;
/// What merging aims at, and the least that cutting leaves. Far from the above, so that one advice
/// never calls for its opposite.
constexpr double sound_task_microseconds = 250;

/// A pass over f, and the key that says how many tasks it is cut into.
struct Pass {
  std::string_view codelet;
  std::string_view key;
  int blocks;
  int workers;  ///< That share those blocks.
};

class Adviser {
 public:
  Adviser(const Analysis& analysis, const RunSummary& summary)
      : analysis_(analysis),
        summary_(summary),
        workers_(static_cast<int>(analysis.workers.size())),
        ranks_(analysis.workers.back().rank + 1) {
    // With halos, every rank kicks its own slab of every space block.
    const int kickers = summary.exchange == "halo" ? std::max(1, workers_ / ranks_) : workers_;
    passes_ = {{{"sweep_kick", "granularity.space_blocks", summary.space_blocks, kickers},
                {"sweep_drift", "granularity.velocity_blocks", summary.velocity_blocks, workers_}}};
    if (work_of("sweep_stage").tasks > 0) {
      passes_[0].codelet = "sweep_stage";
      passes_[1].codelet = "fft_bracket";
    }
  }

  std::vector<Advice> all() {
    if (work_of("sweep").tasks == 0) {
      unfused();
      return advice_;  // The rules below judge the sweeps, which this run has none of.
    }
    if (cores_were_shared(summary_)) return advice_;
    const auto gpus = std::ranges::count_if(analysis_.workers,
                                            [](const WorkerUse& use) { return use.worker.is_gpu; });
    const bool mixed = gpus > 0 && gpus < workers_;
    exposed_messages();
    exposed_copies(mixed);
    if (mixed) {
      unequal_devices();  // A CPU beside a GPU is often best left idle, so idleness says little.
    } else {
      for (const Pass& pass : passes_) too_few_tasks(pass);
      scheduling_delay();
    }
    return advice_;
  }

 private:
  Work work_of(std::string_view prefix) const {
    Work sum;
    for (const CodeletUse& use : analysis_.codelets) {
      if (use.name.starts_with(prefix)) sum += use.work;
    }
    return sum;
  }

  void add(std::string_view key, const auto& value, std::string reason) {
    const std::string assignment = fmt::format("{}=", key);
    for (const Advice& earlier : advice_) {
      if (earlier.setting.starts_with(assignment)) return;
    }
    advice_.push_back({fmt::format("{}{}", assignment, value), std::move(reason)});
  }

  void unfused() {
    const Work transposes = work_of("transpose");
    if (transposes.tasks == 0) return;
    add("granularity.fuse", true,
        fmt::format("Each stage reads and writes f on its own, and transposes alone are {} of the "
                    "work. Fused sweeps pass over f twice a step and transpose nothing.",
                    percent_text(ratio(transposes.time, analysis_.work.time))));
  }

  void exposed_messages() {
    const Communication& messages = analysis_.messages;
    const double exposed = messages.in_flight - messages.hidden;
    const double lost = analysis_.worker_share(std::min(exposed, analysis_.idleness.transfers));
    if (lost < notable_share) return;
    const std::string fact =
        fmt::format("Workers wait for messages {} of the time, with {} sent a step.",
                    percent_text(lost), format_bytes(analysis_.per_step(messages.bytes)));
    if (summary_.exchange == "transpose" && !summary_.needs_transpose &&
        messages.bytes > 0.05 * work_of("sweep").bytes) {
      add("runtime.exchange", "halo", fact + " Halos trade only the edges of each rank's slab.");
    }
    const Pass& kick = passes_.front();
    if (work_of(kick.codelet).mean_time() < 4 * sound_task_microseconds) return;
    add(kick.key, 2 * kick.blocks,
        fact + " With more blocks, one is computed while the next one travels.");
  }

  void exposed_copies(bool mixed) {
    const Communication& copies = analysis_.copies;
    double gpu_time = 0;
    for (const WorkerUse& use : analysis_.workers) {
      if (use.worker.is_gpu) gpu_time += analysis_.window.length();
    }
    const double lost = ratio(copies.in_flight - copies.hidden, gpu_time);
    if (lost < notable_share) return;
    const std::string fact =
        fmt::format("GPUs wait for copies {} of the time, with {} copied a step.",
                    percent_text(lost), format_bytes(analysis_.per_step(copies.bytes)));
    if (mixed && !summary_.f_exceeds_gpu) {
      add("runtime.cpus", 0, fact + " Without CPU workers, f stays on the GPU.");
    } else if (ranks_ == 1 && copies.bytes > 0.01 * work_of("sweep").bytes) {
      add("runtime.gpu_memory_mib", "auto",
          fact + " Tiles are being evicted: lift any cap, or spread f over more GPUs.");
    }
  }

  void unequal_devices() {
    if (!summary_.scheduler.starts_with("dm") && !summary_.f_exceeds_gpu) {
      add("runtime.scheduler", "dmdas",
          fmt::format("{} takes a CPU core and a GPU for equals. dmdas puts each task where it "
                      "will end first, copies included.",
                      summary_.scheduler));
    }
    double gpu_bytes = 0;
    for (const CodeletUse& use : analysis_.codelets) {
      if (use.on_gpu) gpu_bytes += use.work.bytes;
    }
    const double gpu_share = ratio(gpu_bytes, analysis_.work.bytes);
    const std::string fact =
        fmt::format("GPUs do {} of the work, counted in bytes.", percent_text(gpu_share));
    if (gpu_share > 0.95) add("runtime.cpus", 0, fact + " CPU workers only add to the scheduling.");
    if (gpu_share < 0.05) add("runtime.gpus", 0, fact + " They only add copies.");
  }

  void too_few_tasks(const Pass& pass) {
    const double starved = analysis_.worker_share(analysis_.idleness.dependencies);
    const Work work = work_of(pass.codelet);
    const bool fills_workers = pass.blocks % pass.workers == 0 || pass.blocks >= 4 * pass.workers;
    const int blocks = (pass.blocks / pass.workers + 1) * pass.workers;
    const bool worth_cutting =
        blocks == pass.workers ? work.mean_time() >= 2 * sound_task_microseconds
                               : work.mean_time() * pass.blocks >= sound_task_microseconds * blocks;
    if (starved < notable_share || fills_workers || !worth_cutting) return;
    add(pass.key, blocks,
        fmt::format("Workers have no task to take {} of the time. {} is cut into {}, which {} "
                    "workers cannot share evenly.",
                    percent_text(starved), pass.codelet, pass.blocks, pass.workers));
  }

  void scheduling_delay() {
    const double delayed = analysis_.worker_share(analysis_.idleness.scheduling);
    if (delayed < notable_share) return;
    const std::string fact =
        fmt::format("Workers stand idle beside a due task {} of the time.", percent_text(delayed));
    bool tasks_are_short = false;
    for (const Pass& pass : passes_) {
      const Work work = work_of(pass.codelet);
      if (work.tasks == 0 || work.mean_time() >= short_task_microseconds) continue;
      tasks_are_short = true;
      if (pass.blocks <= pass.workers) continue;
      const int long_enough =
          static_cast<int>(pass.blocks * work.mean_time() / sound_task_microseconds);
      add(pass.key, std::max(1, long_enough / pass.workers) * pass.workers,
          fmt::format("{} A {} task takes only {}, so the cost of each task shows.", fact,
                      pass.codelet, duration_text(work.mean_time())));
    }
    if (!tasks_are_short && summary_.scheduler != "lws" && workers_ > ranks_) {
      add("runtime.scheduler", "lws", fact + " Under lws an idle worker steals from a busy one.");
    }
  }

  const Analysis& analysis_;
  const RunSummary& summary_;
  std::array<Pass, 2> passes_{};
  int workers_;
  int ranks_;
  std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> advise(const Analysis& analysis, const RunSummary& summary) {
  return Adviser(analysis, summary).all();
}

}  // namespace vlasta::inline analysis
