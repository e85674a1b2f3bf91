#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <numbers>
#include <numeric>

#include "tests/solver/config/cases.hpp"
#include "tests/solver/config/refusal.hpp"

namespace vlasta {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

const std::string deck =
    "title\r\n"
    "a : 4\r\nb : 5\r\nc : 6\r\nd : 7\r\n"
    "e : 0.\r\nf : 1.5\r\ng : 1\r\nh : 2.5\r\ni : -3.\r\nj :  +3.\r\nk : -4\r\nl : 4e0\r\n"
    "case : 20 remark\r\ndt : .25\r\nsteps : 9\r\nperiod : 8\r\nslices : 1";

class Files : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(file_); }

  VlasovConfig load(const std::string& text, const std::vector<std::string>& overrides = {}) const {
    std::ofstream(file_, std::ios::binary) << text;
    return as_vlasov(load_case(file_, overrides));
  }

  std::string refusal_of_edit(const std::string& old_text, const std::string& new_text) const {
    return refusal_of(
        [&] { load(std::string(deck).replace(deck.find(old_text), old_text.size(), new_text)); });
  }

 private:
  std::string file_ = testing::TempDir() + "deck" + std::to_string(getpid()) + ".dat";
};

TEST_F(Files, ADeckIsAnOrdinaryConfig) {
  const VlasovConfig first = load(deck, {"grid.y.points=50"});
  for (const VlasovConfig& config :
       {first, as_vlasov(parse_case(first.resolved_toml, "config.toml"))}) {
    const SpeciesConfig& electrons = config.species.at(0);
    EXPECT_EQ(electrons.name, "electrons");
    EXPECT_THAT(config.space_axes.at(0), FieldsAre("x", 4, 0, 1.5, Boundary::periodic,
                                                   testing::IsEmpty(), testing::IsEmpty()));
    EXPECT_THAT(config.space_axes.at(1), FieldsAre("y", 50, 1, 2.5, Boundary::periodic,
                                                   testing::IsEmpty(), testing::IsEmpty()));
    EXPECT_THAT(electrons.velocity_axes.at(0), FieldsAre("vx", 6, -3, 3, Boundary::periodic,
                                                         testing::IsEmpty(), testing::IsEmpty()));
    EXPECT_THAT(electrons.velocity_axes.at(1), FieldsAre("vy", 7, -4, 4, Boundary::periodic,
                                                         testing::IsEmpty(), testing::IsEmpty()));
    EXPECT_THAT(config.time, FieldsAre(0.25, 9, std::nullopt, std::nullopt));
    EXPECT_THAT(config.scheme, FieldsAre(Interpolation::hermite5, Splitting::strang_xvx, false));
    EXPECT_EQ(config.precision, Precision::float64);
    EXPECT_TRUE(config.output.vlp4d_energy);
    EXPECT_EQ(config.output.slices_every, 1);
    double corner = 0;
    electrons.velocity->sample(electrons.velocity_axes, 0, {&corner, 1});
    EXPECT_DOUBLE_EQ(corner, std::exp(-12.5) / (2 * std::numbers::pi) * 46 / 6);
  }
}

TEST_F(Files, ABadDeckIsRefusedByLine) {
  EXPECT_THAT(refusal_of_edit("1.5", "1,5"), HasSubstr(".dat:7: expected a number"));
  EXPECT_THAT(refusal_of_edit("b : 5", "b : 5.5"), HasSubstr(".dat:3: grid.y.points"));
  EXPECT_THAT(refusal_of_edit(".25", "inf"), HasSubstr(".dat:15: time.dt"));
  EXPECT_THAT(refusal_of_edit("20", "11"), HasSubstr(".dat:14: test case: expected 10"));
  EXPECT_THAT(refusal_of_edit("slices : 1", "slices :"), HasSubstr(".dat:18: expected a number"));
  EXPECT_THAT(refusal_of_edit("slices : 1", ""), HasSubstr("too few values"));
  EXPECT_THAT(refusal_of_edit("title", "version : 2"), HasSubstr("too many values"));
}

TEST_F(Files, ANumberInPiecesIsRefused) {
  for (const char* number :
       {"1.25 e-1", "1.25 E -1", "1.25\td-1", "1.25e -1", "1.25 x 10^-1", "1 / 8", "1 .25",
        "0. 125", "0 ,125", "1 000", "2 * pi", "2 pi", "1.25 -1"}) {
    EXPECT_THAT(refusal_of_edit(".25", number), HasSubstr(".dat:15: ")) << number;
  }
}

TEST_F(Files, ARemarkMayFollowANumber) {
  for (const char* remark : {" # 1/4", " (1/4)", " - the step", " // 4 a unit", " each", " e.g.",
                             " 2D runs", " pick less", " ! was 0.5"}) {
    const std::string text = std::string(deck).insert(deck.find(".25") + 3, remark);
    EXPECT_EQ(load(text).time.dt, 0.25) << remark;
  }
}

TEST_F(Files, WhatCannotBeAConfigIsRefused) {
  EXPECT_THAT(refusal_of([] { load_case(CONFIGS_FOLDER "/none.toml"); }),
              HasSubstr("No such file"));
  EXPECT_THAT(refusal_of([] { load_case(CONFIGS_FOLDER); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal_of([&] { load(std::string(2 << 20, ' ')); }), HasSubstr("larger than"));
}

double integral(const Expression& expression, const std::vector<Axis>& axes) {
  std::vector<double> values(points_of(axes));
  expression.sample(axes, 0, values);
  return std::inner_product(values.begin(), values.end(), volumes_of(axes).begin(), 0.0);
}

TEST(ReadyConfigs, HaveUnitVelocityProfiles) {
  int cases = 0;
  for (const auto& file : std::filesystem::directory_iterator(CONFIGS_FOLDER)) {
    const auto config = load_case(file.path());
    if (config->model != "vlasov-poisson") continue;
    for (const SpeciesConfig& species : as_vlasov(config).species) {
      if (!species.velocity) continue;
      EXPECT_NEAR(integral(*species.velocity, species.velocity_axes), 1, 1e-6) << file;
      ++cases;
    }
  }
  EXPECT_GT(cases, 0);
}

}  // namespace
}  // namespace vlasta
