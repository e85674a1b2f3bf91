#include "solver/array/shared_parts.hpp"

#include "solver/array/parts.hpp"

namespace vlasta::inline array {
namespace {

struct Packing {
  static constexpr const char* name = "copy_parts";
  std::shared_ptr<const std::vector<SharedParts::Run>> runs;
  std::size_t size;

  double bytes() const { return 16 * static_cast<double>(size); }
};

struct PackParts : Packing {
  void run(Cpu& /*device*/, In whole, Out packed) const {
    double* next = packed.data();
    for (const auto [first, count] : *runs) next = std::copy_n(&whole[first], count, next);
  }
};

struct UnpackParts : Packing {
  void run(Cpu& /*device*/, In packed, InOut whole) const {
    for (const double* next = packed.data(); const auto [first, count] : *runs)
      std::copy_n(std::exchange(next, next + count), count, &whole[first]);
  }
};

std::size_t values_in_runs(const std::vector<SharedParts::Run>& runs) {
  std::size_t size = 0;
  for (const SharedParts::Run& run : runs) size += run.count;
  return size;
}

}  // namespace

SharedParts::Message::Message(int other_rank, std::vector<Run> all)
    : rank(other_rank),
      runs(std::make_shared<std::vector<Run>>(std::move(all))),
      values(values_in_runs(*runs)) {}

SharedParts::SharedParts(const Context& context, Range team, const Runs& runs) : context_(context) {
  const int own = context.rank() - team.begin;
  for (int other = 0; other < team.size(); ++other) {
    if (other == own) continue;
    sent_.emplace_back(team.begin + other, runs(own, other));
    received_.emplace_back(team.begin + other, runs(other, own));
  }
}

void SharedParts::exchange(Buffer& buffer) {
  Runtime& runtime = context_.runtime;
  const TaskOptions options = context_.small_task("field");
  for (Message& it : sent_) {
    runtime.submit(options, PackParts{{it.runs, it.values.size()}}, buffer, it.values);
    runtime.move(&it.values, context_.rank(), nullptr, it.rank, options.priority);
  }
  for (Message& it : received_)
    runtime.move(nullptr, it.rank, &it.values, context_.rank(), options.priority);
  if (received_.empty()) return;
  in_parts(context_, static_cast<int>(received_.size()), buffer,
           [&](const PartWriter& writer, int part) {
             Message& it = received_[part];
             writer.submit(options, UnpackParts{{it.runs, it.values.size()}}, it.values, buffer);
           });
}

}  // namespace vlasta::inline array
