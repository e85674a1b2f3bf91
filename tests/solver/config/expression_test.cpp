#include "solver/config/expression.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <thread>
#include <vector>

#include "tests/solver/config/refusal.hpp"

namespace vlasta {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

double value_of(const std::string& text) { return Expression{text, {{"a", 3}}, "here"}.value(); }

TEST(Expression, FollowsTheRulesOfMathematics) {
  const std::vector<std::pair<std::string, double>> cases{{"-a^2", -9},
                                                          {"-3^2", -9},
                                                          {"2^a^2", 512},
                                                          {"2^-a", 0.125},
                                                          {"2^-1*a", 1.5},
                                                          {"1/2*a", 1.5},
                                                          {"a - -a", 6},
                                                          {"+a", 3},
                                                          {"pi", std::numbers::pi},
                                                          {"log(a)", std::log(3.0)},
                                                          {"asinh(1e-20)", 1e-20},
                                                          {"atan2(1, a)", std::atan2(1, 3)},
                                                          {"min(a, 2) + max(a, 5)", 7},
                                                          {"sign(-a)", -1},
                                                          {"0.5 && 0.5", 1},
                                                          {"a < 2 || a >= 3", 1},
                                                          {"a == 3", 1},
                                                          {"a != 3", 0},
                                                          {"a <= 2 ? 1/0 : a > 4 ? 5 : 6", 6},
                                                          {"1 +\r\n\ta", 4},
                                                          {"(a - 0.1)/7", (3 - 0.1) / 7}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(value_of(text), expected) << text;
}

TEST(Expression, RefusesWhatWouldMeanSomethingElse) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a = 2", "=="},
      {"1,5", "as 1.5"},
      {"a**2", "with ^"},
      {"0 < a < 1", "&&"},
      {"_pi", "Did you mean \"pi\""},
      {"2a", "product with *"},
      {"cosine(a)", "cos, cosh"},
      {"(a", "brackets"},
      {"", "cannot parse"},
      {"\"a\"", "cannot parse"},
      {"2*π", "ASCII"},
      {std::string("1\0+1", 4), "ASCII"},
      {"1/0", "not finite"},
      {"max(sqrt(-1), 0)", "not finite"},
      {std::string(5000, '1'), "longer than"}};
  for (const auto& entry : cases) {
    const std::string message = refusal_of([&] { value_of(entry.first); });
    EXPECT_THAT(message, StartsWith("here: ")) << entry.first;
    EXPECT_THAT(message, HasSubstr(entry.second)) << entry.first;
  }
}

const Expression wave{"(1 + cos(k*x)*y) * exp(-(vx - x)^2) + vx", {{"k", 0.5}}, "here"};

/// Whether `count` samples from `first` on are those of a plain loop.
bool samples_wave(const std::vector<Axis>& axes, int first, int count) {
  std::vector<double> values(count);
  wave.sample(axes, first, values);
  for (int point = first; point < first + count; ++point) {
    const double x = axes[0].node(point % axes[0].points);
    const double y = axes[1].node(point / axes[0].points % axes[1].points);
    const double vx = axes[2].node(point / axes[0].points / axes[1].points);
    const double expected = (1 + std::cos(0.5 * x) * y) * std::exp(-(vx - x) * (vx - x)) + vx;
    if (std::abs(values[point - first] - expected) > 1e-14) return false;
  }
  return true;
}

TEST(Expression, SamplesEveryRangeOfAGrid) {
  for (const int x_points : {1, 5}) {
    const std::vector<Axis> axes{{"x", x_points, 0, 2}, {"y", 3, 1, 2}, {"vx", 4, -1, 1}};
    const int points = x_points * 12;
    for (int first = 0; first < points; ++first) {
      for (int count = 0; first + count <= points; ++count) {
        ASSERT_TRUE(samples_wave(axes, first, count)) << first << " + " << count;
      }
    }
  }
}

TEST(Expression, SamplesLongLinesFromSeveralThreads) {
  const std::vector<Axis> axes{{"x", 200'003, 0, 2}, {"y", 2, 1, 2}, {"vx", 2, -1, 1}};
  std::vector<std::jthread> threads(4);
  int first = 0;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&, first] { EXPECT_TRUE(samples_wave(axes, first, 400'000)); });
    first += 100'001;
  }
}

TEST(Expression, NamesTheNodeWhereItIsNotFinite) {
  const std::vector<Axis> axes{{"x", 4, 0, 4}, {"vx", 4, -2, 2}};
  std::vector<double> values(12);
  const Expression pole{"1/((x - 3)^2 + (vx - 1)^2)", {}, "here"};
  EXPECT_THAT(refusal_of([&] { pole.sample(axes, 4, values); }), HasSubstr("at x = 3, vx = 1"));
}

}  // namespace
}  // namespace vlasta
