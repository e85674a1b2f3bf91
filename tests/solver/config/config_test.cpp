#include "tests/solver/config/cases.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/solver/config/refusal.hpp"

namespace vlasta {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::StartsWith;
using Overrides = std::vector<std::string>;
using Modes = std::vector<std::vector<int>>;

const std::string landau = R"toml(model = "vlasov-poisson"
[constants]
length = "2*pi/k"
k = 0.5
[grid]
x = { points = 16, min = 0, max = "length" }
vx = { points = 32, min = -6, max = 6 }
[species.electrons]
charge = -1
mass = 1
density = "1 + 0.05*cos(k*x)"
velocity = "exp(-vx^2/2)"
[time]
dt = 0.125
steps = 10
)toml";

const std::string add_y = "grid.y={points=8, min=1, max=2}";
const std::string add_vy = "grid.vy={points=4, min=-1, max=1}";

VlasovConfig parse(const Overrides& overrides = {}, const std::string& text = landau) {
  return as_vlasov(parse_case(text, "case.toml", overrides));
}

std::string edited(const std::string& old_text, const std::string& new_text) {
  return std::string(landau).replace(landau.find(old_text), old_text.size(), new_text);
}

TEST(Config, FillsInDefaults) {
  const VlasovConfig config = parse();
  EXPECT_EQ(config.space_axes.at(0).max, 4 * std::numbers::pi);
  EXPECT_EQ(config.space_axes.at(0).boundary, Boundary::periodic);
  EXPECT_EQ(config.species.at(0).velocity_axes.at(0).boundary, Boundary::open);
  EXPECT_EQ(config.scheme.interpolation, Interpolation::spline3);
  EXPECT_EQ(config.scheme.splitting, Splitting::strang);
  EXPECT_TRUE(config.granularity.fuse);
  EXPECT_FALSE(config.runtime.scheduler || config.runtime.cpus || config.time.wall_limit_seconds);
  EXPECT_THAT(config.resolved_toml, AllOf(HasSubstr("scheduler = \"auto\""),
                                          HasSubstr("fuse = true"), HasSubstr("modes = \"auto\"")));
}

TEST(Config, ReadsEveryOptionalKey) {
  const VlasovConfig first =
      parse({"scheme.interpolation=lagrange7", "scheme.splitting=\"strang-xvx\"",
             "scheme.limiter=positive", "time.substeps=5",
             "runtime={scheduler='dmdas', cpus=3, gpus=0, gpu_memory_mib=5, exchange='transpose'}",
             "granularity={space_blocks=6, velocity_blocks=7, fuse=false}",
             "kernels={cpu_panel=48, cpu_unroll=2, cuda_threads=128, cuda_march=9}",
             "output={snapshot_every=1, checkpoint_every=2, moments_every=3, slices_every=4}",
             "trace={first_step=2, last_step=8}"});
  for (const VlasovConfig& config : {first, parse({}, first.resolved_toml)}) {
    EXPECT_THAT(config.scheme,
                testing::FieldsAre(Interpolation::lagrange7, Splitting::strang_xvx, true));
    EXPECT_EQ(config.precision, Precision::float64);
    EXPECT_EQ(config.time.substeps, 5);
    EXPECT_THAT(config.runtime,
                testing::FieldsAre("dmdas", 3, 0, 5, Exchange::transpose, std::nullopt));
    EXPECT_THAT(config.granularity, testing::FieldsAre(6, 7, false, std::nullopt, true));
    EXPECT_THAT(config.kernels, testing::FieldsAre(48, 2, 128, 9));
    EXPECT_THAT(config.output,
                testing::FieldsAre(1, 2, 3, 4, testing::_, testing::_, false, false));
    EXPECT_THAT(config.trace, testing::FieldsAre(2, 8));
  }
}

TEST(Config, AnOverrideReplacesTheKeyItExcludes) {
  EXPECT_EQ(parse({"time.end=2.07"}).time.steps, 17);
  EXPECT_EQ(parse({"time.steps=3"}, edited("steps = 10", "end = 5")).time.steps, 3);
  EXPECT_EQ(parse({"time.steps=3", "time.end=1"}).time.steps, 8);
  const SpeciesConfig species = parse({"species.electrons.distribution=x*vx"}).species.at(0);
  EXPECT_EQ(species.distribution->text, "x*vx");
  EXPECT_FALSE(species.density || species.velocity);
}

TEST(Config, ReadsWallLimitsAsSlurmWritesThem) {
  const std::vector<std::pair<std::string, double>> cases{
      {"90", 90},    {"2*3600", 7200}, {"01:02:03", 3723}, {"48:00:00", 172800},
      {"5:30", 330}, {"1-2", 93600},   {"1-00:30", 88200}, {"1-00:00:01", 86401}};
  for (const auto& [text, seconds] : cases) {
    EXPECT_EQ(parse({"time.wall_limit=" + text}).time.wall_limit_seconds, seconds) << text;
  }
}

TEST(Config, KeepsTheOrderAndNamesOfSpecies) {
  const std::string body = "charge = 1\nmass = 2\ndistribution = 1\n";
  const VlasovConfig first =
      parse({R"(species."<b>&\"=é".vx={points=8, min=-1, max=1})"},
            landau + "[species.'<b>&\"=é']\n" + body + "[species.alphas]\n" + body);
  for (const VlasovConfig& config : {first, parse({}, first.resolved_toml)}) {
    std::vector<std::string> species;
    for (const SpeciesConfig& one : config.species) {
      species.push_back(fmt::format("{} {}", one.name, one.velocity_axes.at(0).points));
    }
    EXPECT_THAT(species, ElementsAre("electrons 32", "<b>&\"=é 8", "alphas 32"));
  }
}

TEST(Config, ResolvedTomlReloadsToTheSameBits) {
  std::mt19937_64 random(7);
  std::vector<double> numbers{-0.0, 1e22, 1e15, 5e-324, 1.7976931348623157e308};
  while (numbers.size() < 200) {
    const auto number = std::bit_cast<double>(random());
    if (std::isfinite(number)) numbers.push_back(number);
  }
  for (const double number : numbers) {
    const VlasovConfig first = parse({fmt::format("species.electrons.charge='{:.17e}'", number)});
    const VlasovConfig second = parse({}, first.resolved_toml);
    ASSERT_EQ(std::bit_cast<std::uint64_t>(second.species[0].charge),
              std::bit_cast<std::uint64_t>(number));
    ASSERT_EQ(second.resolved_toml, first.resolved_toml);
  }
}

TEST(Config, ReadsWindowsFiles) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : landau) text += c == '\n' ? std::string("\r\n") : std::string(1, c);
  EXPECT_EQ(parse({}, text).resolved_toml, parse().resolved_toml);
}

TEST(Config, ChoosesModesThatTheGridHolds) {
  EXPECT_EQ(parse().output.modes, (Modes{{1}, {2}, {3}, {4}}));
  EXPECT_EQ(parse({"grid.x.points=5"}).output.modes, (Modes{{1}, {2}}));
  EXPECT_THAT(parse({add_y, add_vy}).output.modes, IsSupersetOf(Modes{{1, 0}, {0, 1}, {1, 1}}));
  EXPECT_EQ(parse({add_y, add_vy, "grid.y.points=1"}).output.modes, (Modes{{1, 0}, {2, 0}}));
  EXPECT_EQ(parse({"output.modes=[2, [-8], [3, 0]]"}).output.modes, (Modes{{2}, {-8}, {3}}));
}

TEST(Config, PlacesSlices) {
  const auto is_slice = [](const char* first, const char* second, const std::vector<double>& at) {
    return testing::FieldsAre(ElementsAre(first, second), at);
  };
  EXPECT_THAT(parse({add_y, add_vy}).output.slices,
              ElementsAre(is_slice("x", "vx", {0, 1, 0, 0}), is_slice("y", "vy", {0, 1, 0, 0})));
  EXPECT_THAT(parse({add_y, add_vy, "output.slices=[{axes=['vx', 'x'], at={y=1.5, vy='k'}}]"})
                  .output.slices,
              ElementsAre(is_slice("vx", "x", {0, 1.5, 0, 0.5})));
}

TEST(Axis, FindsTheNearestNode) {
  EXPECT_EQ((Axis{"x", 4, 0, 4, Boundary::periodic}.nearest_node(1.6)), 2);
  EXPECT_EQ((Axis{"x", 4, 0, 4, Boundary::periodic}.nearest_node(3.9)), 0);
  EXPECT_EQ((Axis{"vx", 4, 0, 4, Boundary::open}.nearest_node(3.9)), 3);
  EXPECT_EQ((Axis{"vx", 4, 1, 4, Boundary::open}.nearest_node(0)), 0);
}

TEST(Config, RefusalsNameTheLineTheKeyAndTheMend) {
  const std::vector<std::array<std::string, 4>> cases{
      {"steps", "stpes", "15: time.stpes", "Did you mean \"steps\""},
      {"[time]", "[tmie]", "13: tmie", "Did you mean \"time\""},
      {"points = 16", "points = 1.5", "6: grid.x.points", "integer from 1"},
      {"mass = 1\n", "", "8: species.electrons.mass", "missing"},
      {"steps = 10", "steps = 10\nend = 1", "16: time.end", "remove one"},
      {"steps = 10", "", "13: time", "steps or end"},
      {"k = 0.5", "k = '1/length'", "3: constants.length", "itself, through length, k"},
      {"k*x", "k*vx", "11: species.electrons.density", "Valid here: x, pi, k, length"},
      {"-vx^2", "-x^2", "12: species.electrons.velocity", "Valid here: vx, pi"},
      {"dt = 0.125", "dt = 0,125", "14", "not valid TOML"},
      {"k = 0.5", std::string(20'000, 'a'), "4", "longer than"},
      {"k = 0.5", "k = " + std::string(20, '[') + std::string(20, ']'), "4", "nested"}};
  for (const auto& entry : cases) {
    EXPECT_THAT(refusal_of([&] { parse({}, edited(entry[0], entry[1])); }),
                AllOf(StartsWith("case.toml:" + entry[2] + ": "), HasSubstr(entry[3])));
  }
}

TEST(Config, RefusesBadOverrides) {
  const std::vector<std::pair<Overrides, std::string>> cases{
      {{"time.dt"}, "not KEY=VALUE"},
      {{"=1"}, "not KEY=VALUE"},
      {{"time.dt.x=1"}, "dt is not a table"},
      {{"time=1"}, "expected a table"},
      {{"model=vlasov"}, "vlasov-poisson"},
      {{"time.dt=0"}, "positive"},
      {{"time.dt=nan"}, "finite"},
      {{"time.dt=1\nsteps=2"}, "cannot parse"},
      {{"time.steps=-1"}, "integer from 0"},
      {{"time.end=1e300"}, "a time from 0"},
      {{"time.wall_limit=1:2:3:4"}, "HH:MM:SS"},
      {{"constants.x=1"}, "an axis has this name"},
      {{"constants.exp=1"}, "a function has this name"},
      {{"constants.pi=3"}, "built in"},
      {{"constants.a-b=3"}, "letters, digits"},
      {{"grid.x.max=0"}, "more than min"},
      {{"grid.x={points=64, min=1, max=1.0000000000000002}"}, "spacing"},
      {{"grid.x.boundary=open"}, "Valid here: periodic"},
      {{"grid.vx.points=1"}, "integer from 2"},
      {{add_y}, "grid.vy: this key is missing"},
      {{add_y, add_vy, "grid.x.points=65536", "grid.y.points=65536"}, "4294967296 space points"},
      {{add_y, add_vy, "grid.vx.points=65536", "grid.vy.points=65536"},
       "4294967296 velocity points"},
      {{"species={}"}, "there is none"},
      {{"species.electrons.mass=-1"}, "positive"},
      {{"species.phi={}"}, "dataset of this name"},
      {{"species.vx={}"}, "dataset of this name"},
      {{"species.'a/b'={}"}, "HDF5 group"},
      {{"species.ions={charge=1, mass=1}"}, "initial state is missing"},
      {{"scheme.interpolation=cubic"}, "spline3, spline5, lagrange3"},
      {{"scheme.precision=half"}, "float64"},
      {{"runtime.scheduler=dmdaz"}, "lws"},
      {{"runtime.cpus=many"}, "\"auto\" or an integer"},
      {{"runtime.cpus=0", "runtime.gpus=0"}, "no worker"},
      {{"granularity.fuse=1"}, "true or false"},
      {{"kernels.cpu_unroll=3"}, "power of two"},
      {{"output.modes=[[9]]"}, "from -8 to 8"},
      {{"output.modes=[[1, 1]]"}, "from 0 to 0"},
      {{"output.modes=[1, [1]]"}, "twice"},
      {{add_y, add_vy, "output.modes=[1, 1]"}, "list of 2 integers"},
      {{"output.slices=[{axes=['x', 'x']}]"}, "two different axes"},
      {{"output.slices=[{axes=['x', 'vx'], at={x=1}}]"}, "spans this axis"},
      {{add_y, add_vy, "output.slices=[{axes=['x', 'vx'], at={y=3}}]"}, "from 1 to 2"},
      {{"trace={first_step=5, last_step=4}"}, "integer from 5"}};
  for (const auto& entry : cases) {
    EXPECT_THAT(refusal_of([&] { parse(entry.first); }),
                AllOf(StartsWith("case.toml"), HasSubstr(entry.second)));
  }
}

TEST(Config, ChecksTheInitialStateOnTheWholeGrid) {
  parse().check();
  const VlasovConfig config =
      parse({"grid.x.points=4096", "species.electrons.distribution=1/(vx - 5.625)"});
  EXPECT_THAT(refusal_of([&] { config.check(); }),
              AllOf(HasSubstr("species.electrons.distribution"), HasSubstr("vx = 5.625")));
}

}  // namespace
}  // namespace vlasta
