// Mutates the ready cases and the deck. Each mutant must be refused as bad input, or else give a
// plan and a config that reads back as itself. For a longer hunt: test_fuzz --gtest_shuffle
// --gtest_repeat=100

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "solver/base/input_error.hpp"
#include "solver/input/load_case.hpp"
#include "solver/run/planner.hpp"

namespace vlasta {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> odd_values{"0",
                                          "1",
                                          "2",
                                          "3",
                                          "5",
                                          "-1",
                                          "17",
                                          "257",
                                          "8192",
                                          "16777216",
                                          "2147483648",
                                          "9223372036854775807",
                                          "0.5",
                                          "-0.0",
                                          "1e-320",
                                          "1e-300",
                                          "1e300",
                                          "-1e308",
                                          "nan",
                                          "inf",
                                          "true",
                                          "\"\"",
                                          "\"auto\"",
                                          "\"x\"",
                                          "\"1/0\"",
                                          "\"1?2\"",
                                          "\"sqrt(-1)\"",
                                          "\"min()\"",
                                          "\"pi\"",
                                          "\"\\u0000\"",
                                          "[]",
                                          "{}",
                                          "[1]",
                                          "[[1, 1]]",
                                          "[0, 1, 2.5, 4]",
                                          "1979-05-27"};

/// Keys that few ready cases have, each with a good value.
const std::vector<std::string> rare_keys{
    "scheme.interpolation=spline5",
    "scheme.interpolation=lagrange9",
    "scheme.splitting=order6",
    "scheme.precision=float32",
    "scheme.advection=finite-difference",
    "granularity.space_blocks=7",
    "granularity.velocity_blocks=300",
    "granularity.fuse=false",
    "granularity.batch=3",
    "runtime.exchange=halo",
    "runtime.exchange=transpose",
    "runtime.cpus=3",
    "runtime.gpus=1",
    "runtime.gpu_memory_mib=20",
    "kernels.cpu_panel=48",
    "grid.x.boundary=wall",
    "grid.x.mapping=s + s^2",
    "grid.vx.mapping=sinh(s)",
    "grid.vx.boundary=periodic",
    "grid.r.min=0",
    "grid.mu.max=9",
    "walls.left.particles=reflecting",
    "walls.right.potential=floating",
    "drive.ex=t*x",
    "pca.components=3",
    "pca.every=2",
    "pca.features=['x']",
    "pca.moments=['1']",
    "output.modes=[[1]]",
    "output.snapshot_every=1",
    "output.slices=[{axes=['x', 'vx']}]",
    "time.wall_limit='1-2:03'",
    "time.end=5",
    "trace.last_step=4",
    "species.electrons.sink.rate=1",
    "species.electrons.collisions={operator='bgk', frequency=1}"};

class Mutator {
 public:
  explicit Mutator(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  template <class T>
  const T& one_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  void mutate(std::string& text, const std::string& other) {
    const std::size_t at = below(text.size() + 1);
    const std::size_t kind = below(10);
    if (kind == 0) text.insert(at, 1, static_cast<char>(engine_()));
    if (kind == 1) text.erase(at, below(40));
    if (kind == 2) text.insert(std::min(text.find('\n', at), text.size()), "\n" + line_of(other));
    if (kind < 3) return;
    const std::size_t start = text.find_first_not_of(' ', text.find_first_of("=:", at) + 1);
    if (start == std::string::npos || text[start] == '{') return;
    const std::size_t end =
        text[start] == '"' ? text.find('"', start + 1) + 1 : text.find_first_of(" ,\n", start);
    text.replace(start, end - start, one_of(odd_values));
  }

  std::string override() {
    const std::string& key = one_of(rare_keys);
    return below(4) > 0 ? key : key.substr(0, key.find('=') + 1) + one_of(odd_values);
  }

 private:
  std::string line_of(const std::string& text) {
    const std::size_t start = text.find('\n', below(text.size())) + 1;
    return text.substr(start, text.find('\n', start) - start);
  }

  std::mt19937 engine_;
};

std::string text_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

/// Returns whether the case can run.
bool read_and_plan(const fs::path& file, const std::vector<std::string>& overrides,
                   const Resources& resources) {
  std::unique_ptr<Case> config;
  try {
    config = load_case(file, overrides);
    plan_run(*config, resources);
  } catch (const InputError& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with(file.string())) << error.what();
    return false;
  }
  EXPECT_EQ(parse_case(config->resolved_toml, file)->resolved_toml, config->resolved_toml);
  return true;
}

TEST(Mutants, AreRefusedOrPlanned) {
  const std::set<fs::path> sorted(fs::directory_iterator(CONFIGS_FOLDER), {});
  std::vector<fs::path> cases(sorted.begin(), sorted.end());
  cases.insert(cases.end(), 3, fs::path(CONFIGS_FOLDER) / "landau_deck.dat");
  cases.insert(cases.end(), 3, fs::path(CONFIGS_FOLDER) / "../tests/end_to_end/gx_deck.in");
  const bool hunts = GTEST_FLAG_GET(shuffle);
  Mutator draw(hunts ? testing::UnitTest::GetInstance()->random_seed() : 0);
  const int mutants = hunts ? 3000 : 700;
  int planned = 0;
  for (int mutant = 0; mutant < mutants; ++mutant) {
    const fs::path& parent = draw.one_of(cases);
    std::string text = text_of(parent);
    for (std::size_t left = draw.below(3); left > 0; --left)
      draw.mutate(text, text_of(draw.one_of(cases)));
    std::vector<std::string> overrides(draw.below(4));
    for (std::string& override : overrides) override = draw.override();
    const Resources resources{draw.one_of<int>({1, 1, 2, 7, 300}), draw.one_of<int>({1, 16}),
                              draw.one_of<int>({0, 1, 2}), 1e11, 1e9};

    // After a crash the file is still there.
    const fs::path file = fs::path(testing::TempDir()) /
                          ("mutant" + std::to_string(getpid()) + parent.extension().string());
    std::ofstream(file, std::ios::binary) << text;
    ASSERT_NO_THROW(planned += read_and_plan(file, overrides, resources) ? 1 : 0);
    ASSERT_FALSE(HasFailure()) << text << testing::PrintToString(overrides);
    fs::remove(file);
  }
  EXPECT_GT(planned, mutants / 10);
}

}  // namespace
}  // namespace vlasta
