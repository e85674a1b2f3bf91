#include "solver/run/summary.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <ostream>

#include "solver/io/files.hpp"

namespace vlasta::inline run {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(Ending ending) {
  constexpr std::array names{"finished", "wall_limit", "signal", "failed"};
  return names.at(static_cast<std::size_t>(ending));
}

Json tasks_of(const Activity& activity) {
  Json tasks = Json::object();
  for (const auto& [codelet, count] : activity.tasks) {
    tasks[codelet] = {{"cpu", count.cpu}, {"cuda", count.cuda}};
  }
  return tasks;
}

Json or_null(const OrAuto<int>& value) { return value ? Json(*value) : Json(); }

}  // namespace

Activity sum_over_ranks(const World& world, const Activity& own) {
  Activity total{.tasks = {}, .gpu_messages = own.gpu_messages};
  const Json own_share{own.sent_bytes, tasks_of(own), own.core_wait_share};
  for (const std::string& text : world.gather(own_share.dump())) {
    const Json share = Json::parse(text);
    total.sent_bytes += share.at(0).get<double>();
    total.core_wait_share = std::max(total.core_wait_share, share.at(2).get<double>());
    for (const auto& [codelet, count] : share.at(1).items()) {
      total.tasks[codelet].cpu += count.at("cpu").get<std::int64_t>();
      total.tasks[codelet].cuda += count.at("cuda").get<std::int64_t>();
    }
  }
  return total;
}

void write_summary(const std::filesystem::path& path, const Summary& summary) {
  const Outcome& outcome = summary.outcome;
  const Choices& choices = summary.choices;
  Json json{{"ending", name_of(outcome.ending)},
            {"steps", outcome.last_step},
            {"first_step", outcome.first_step},
            {"points", choices.points},
            {"startup_seconds", summary.startup_seconds},
            {"seconds_per_step", outcome.per_step(outcome.seconds)},
            {"writing_seconds", outcome.writing_seconds},
            {"sent_bytes_per_step", outcome.per_step(summary.activity.sent_bytes)},
            {"core_wait_share", summary.activity.core_wait_share},
            {"ranks", summary.ranks},
            {"cpu_workers", choices.cpu_workers},
            {"gpu_workers", choices.gpu_workers},
            {"scheduler", choices.scheduler},
            {"f_exceeds_gpu", choices.f_exceeds_gpu},
            {"exchange", choices.exchange},
            {"space_blocks", choices.space_blocks},
            {"velocity_blocks", choices.velocity_blocks}};
  if (choices.needs_transpose) json["needs_transpose"] = true;
  if (!choices.rank_grid.empty()) json["rank_grid"] = choices.rank_grid;
  if (!summary.activity.gpu_messages.empty()) json["gpu_messages"] = summary.activity.gpu_messages;
  if (choices.batch > 0) json["batch"] = choices.batch;
  json["kernels"] = {{"cpu_panel", or_null(choices.kernels.cpu_panel)},
                     {"cpu_unroll", or_null(choices.kernels.cpu_unroll)},
                     {"cuda_threads", or_null(choices.kernels.cuda_threads)},
                     {"cuda_march", or_null(choices.kernels.cuda_march)}};
  json["predicted"] = {{"host_bytes", choices.host_bytes},
                       {"gpu_bytes", choices.gpu_bytes},
                       {"memory_traffic_bytes", choices.memory_traffic_bytes},
                       {"sent_bytes", choices.sent_bytes},
                       {"tasks", choices.tasks}};
  json["tasks"] = tasks_of(summary.activity);
  if (outcome.ending == Ending::failed) json["failure"] = outcome.failure;
  write_text_file(path, [&](std::ostream& out) {
    out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  });
}

std::optional<std::int64_t> step_finished_at(const std::filesystem::path& summary) {
  if (!std::filesystem::exists(summary)) return std::nullopt;
  const Json json = Json::parse(read_text_file(summary), nullptr, /*allow_exceptions=*/false);
  if (json.contains("ending") && json.at("ending") != name_of(Ending::finished))
    return std::nullopt;
  // One that cannot be read must not let a new start replace finished results.
  const bool has_steps = json.contains("steps") && json.at("steps").is_number_integer();
  return has_steps ? json.at("steps").get<std::int64_t>() : -1;
}

}  // namespace vlasta::inline run
