#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "solver/analysis/trace/explain.hpp"
#include "solver/analysis/trace/trace_files.hpp"
#include "solver/analysis/trace/traced_run.hpp"
#include "solver/base/input_error.hpp"
#include "tests/solver/analysis/trace/schedule.hpp"

namespace vlasta {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

class TraceFiles : public testing::Test {
 public:
  TraceFiles() {
    std::string pattern = testing::TempDir() + "vlasta-trace-XXXXXX";
    folder = mkdtemp(pattern.data());
    const int initial = trace.task("initial", {.step = 0}, 0, 1);
    const int drift = trace.task("sweep_drift", {1}, 1.5, 2.25, {initial});
    const int kick = trace.task("sweep_kick", {.rank = 1}, 4, 8, {initial, drift});
    trace.task("fft", {.step = 2}, 9, 10, {kick});
    trace.tasks[drift].tile = "<b>&\"\\\n</script>é";
    trace.message_to(1, 2.5, 3.5);
    trace.copy_to_gpu(1, 1.5);
    write_trace(trace, folder);
    put("summary.json", R"({"scheduler": "lws", "exchange": "halo", "space_blocks": 2,
                            "velocity_blocks": 3, "seconds_per_step": 0.5})");
  }
  void TearDown() override { fs::remove_all(folder); }

  std::string get(const char* name) const {
    return (std::ostringstream() << std::ifstream(folder / name).rdbuf()).str();
  }
  void put(const char* name, const std::string& text) const {
    std::ofstream(folder / name) << text;
  }
  void expect_refusal(const std::string& words) const {
    EXPECT_THAT([&] { read_traced_run(folder); }, ThrowsMessage<InputError>(HasSubstr(words)));
  }

  fs::path folder;
  Schedule trace{{cpu_and_gpu, one_cpu}};
};

TEST_F(TraceFiles, ReadBackAsWritten) {
  const auto task = [](const TaskEvent& t) {
    return std::tie(t.codelet, t.tile, t.rank, t.worker, t.step, t.start, t.end, t.bytes,
                    t.predecessors);
  };
  const auto transfer = [](const TransferEvent& t) {
    return std::tie(t.from, t.to, t.rank, t.between_ranks, t.start, t.end, t.bytes);
  };
  const TracedRun run = read_traced_run(folder);
  EXPECT_TRUE(std::ranges::equal(run.trace.tasks, trace.tasks, {}, task, task));
  EXPECT_TRUE(std::ranges::equal(run.trace.transfers, trace.transfers, {}, transfer, transfer));
  EXPECT_TRUE(run.trace.workers.at(0).at(1).is_gpu);
  EXPECT_EQ(run.summary.velocity_blocks, 3);
}

TEST_F(TraceFiles, GraphHoldsTheMiddleStepAlone) {
  EXPECT_THAT(get("dag.dot"), AllOf(HasSubstr("t1 -> t2 [style=dashed]"), Not(HasSubstr("t0")),
                                    Not(HasSubstr("t3"))));
}

TEST_F(TraceFiles, NamesStayText) {
  EXPECT_THAT(get("dag.dot"), HasSubstr(R"(<b>&amp;\"\\\\x0a</script>é)"));
  std::ostringstream out;
  explain_traces({folder}, out);
  EXPECT_THAT(get("trace.html"), HasSubstr(R"(\u003cb>&\"\\\n\u003c/script>é)"));
}

TEST_F(TraceFiles, EveryTruncationIsRefused) {
  const std::string whole = get("trace.json");
  for (std::size_t size = 1; size < whole.size() - 1; ++size) {
    put("trace.json", whole.substr(0, size));
    expect_refusal("trace.json is truncated");
  }
}

TEST_F(TraceFiles, MissingEmptyAndForeignFilesAreRefused) {
  fs::remove(folder / "summary.json");
  expect_refusal("summary.json is missing");
  write_trace(Schedule({one_cpu}), folder);
  expect_refusal("holds no tasks");
  put("trace.json", "[1, 2]");
  expect_refusal("it has no traceEvents");
  put("trace.json", R"({"traceEvents": [{"ph": "X"}]})");
  expect_refusal("'args' not found");
  put("trace.json", "");
  expect_refusal("trace.json is empty");
}

TEST_F(TraceFiles, IndicesAreChecked) {
  trace.tasks.back().predecessors = {4};
  write_trace(trace, folder);
  expect_refusal("one that is not there");
  trace.tasks.back().worker = 2;
  write_trace(trace, folder);
  expect_refusal("unknown worker");
}

TEST_F(TraceFiles, OneBadFolderLeavesTheOthersUntouched) {
  std::ostringstream out;
  EXPECT_THROW(explain_traces({folder, folder / "nowhere"}, out), InputError);
  EXPECT_FALSE(fs::exists(folder / "trace.html"));
}

TEST_F(TraceFiles, AFailedWriteIsReported) {
  EXPECT_THAT([&] { write_trace(trace, folder / "nowhere"); },
              ThrowsMessage<std::system_error>(HasSubstr("trace.json")));
}

}  // namespace
}  // namespace vlasta
