#include <numbers>

#include "codelets/pca/factorise.hpp"
#include "codelets/pca/weighting.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta::pca {
namespace {

/// A matrix on the host.
struct Dense {
  int rows;
  int columns;
  std::vector<double> values;

  template <class Entry>
  static Dense of(int rows, int columns, const Entry& entry) {
    Dense made{rows, columns, {}};
    for (int at = 0; at < rows * columns; ++at)
      made.values.push_back(entry(at / columns, at % columns));
    return made;
  }
  /// Orthonormal columns.
  static Dense cosines(int rows, int columns) {
    return of(rows, columns, [&](int row, int column) {
      return std::sqrt(2.0 / rows) * std::cos(std::numbers::pi * (row + 0.5) * (column + 1) / rows);
    });
  }
  double operator()(int row, int column) const { return values[row * columns + column]; }
  Matrix view() const { return Matrix::over(values.data(), rows, columns); }
  Dense turned() const {
    return of(columns, rows, [&](int row, int column) { return (*this)(column, row); });
  }
  Dense operator*(const Dense& right) const {
    return of(rows, right.columns, [&](int row, int column) {
      double sum = 0;
      for (int term = 0; term < columns; ++term) sum += (*this)(row, term) * right(term, column);
      return sum;
    });
  }
};

template <class Device>
class Pca : public OnDevice<Device> {
 public:
  TestDevice<Device> bench;
  Random random{10};

  Dense draw(int rows, int columns) { return {rows, columns, random.values(rows * columns)}; }
  Matrix upload(const Dense& from) { return {bench.upload(from.values), from.rows, from.columns}; }
  Matrix blank(int rows, int columns) {
    return upload({rows, columns, std::vector(rows * columns, poison)});
  }
  Dense download(const Matrix& from) {
    return {from.rows, from.columns, bench.download(from.values, from.rows * from.columns)};
  }
};
TYPED_TEST_SUITE(Pca, Devices);

TYPED_TEST(Pca, ProductsAndSquaresAreDirectSums) {
  for (int trial = 0; trial < 4; ++trial) {
    const Dense left = this->draw(37, 53);
    const Dense right = this->draw(53, 11);
    Dense exact = this->draw(37, 14);
    const Matrix got = this->upload(exact);
    multiply(this->bench.device, got.some_columns({2, 13}),
             {this->upload(trial % 2 == 1 ? left.turned() : left), trial % 2 == 1},
             {this->upload(trial > 1 ? right.turned() : right), trial > 1}, -1, 1);
    const Dense product = left * right;
    for (int at = 0; at < 37 * 11; ++at) exact.view()(at / 11, 2 + at % 11) -= product.values[at];
    EXPECT_TRUE(agree(this->download(got).values, exact.values)) << "trial " << trial;
  }
  const Dense row = this->draw(1, 1001);
  const Matrix sum = this->blank(1, 1);
  sum_squares(this->bench.device, {this->upload(row).values, 1001}, sum.values);
  EXPECT_TRUE(agree(this->download(sum).values, (row * row.turned()).values));
}

/// The state is f(x, y, vx, vy) on 13 × 5 × 7 × 3 points. One side is (x, vy), the other (y, vx).
TYPED_TEST(Pca, PanelsHoldAStripLessItsMean) {
  const Dense state = this->draw(21, 65);
  const Dense mean = this->draw(39, 1);
  const Cell origin{4, 9};
  const auto check_in = [&]<class Real>() {
    const StripShape shape{{0, 3, 4, 15}, 47, 65, 1, precision_of<Real>};
    const auto strip = shape.with<Real>([&](int tile) {
      const auto row = [&](int edge) {
        return &state.view()(origin.row + shape.first_point[edge], origin.column);
      };
      return upload_values(this->bench, std::vector<Real>(row(tile), row(tile + 1)));
    });
    for (const bool features_go_down : {false, true}) {
      const Panel panel{.down = {{{7, 1, 1}}, {{5, 1, 1}, {13, 1, 1}}},
                        .across = {{{3, 1, 1}, {7, 1, 1}}, {{13, 1, 1}}},
                        .first_down = 2,
                        .first_across = 3,
                        .features_go_down = features_go_down,
                        .strip_origin = origin,
                        .mean = this->upload(mean).values,
                        .matrix = this->blank(31, 34)};
      fill_panel(this->bench.device, strip, panel);
      const Dense exact = Dense::of(31, 34, [&](int row, int column) {
        const int down = 2 + row;
        const int across = 3 + column;
        const int velocity = down / 5 + 7 * (across / 13);
        const int place = across % 13 + 13 * (down % 5);
        if (velocity < 4 || velocity >= 4 + 15 || place < 9 || place >= 9 + 47) return 0.0;
        return static_cast<Real>(state(velocity, place)) -
               mean(features_go_down ? down : across, 0);
      });
      EXPECT_EQ(this->download(panel.matrix).values, exact.values);
    }
  };
  for (const auto precision : {Precision::float64, Precision::float32})
    with_precision(precision, check_in);
}

TYPED_TEST(Pca, RowsOfAPartAreFetchedAndAdded) {
  const Side part = Side{{{5, 1, 1}}, {{7, 1, 1}}}.within({1, 4}, {2, 6});
  const Dense whole = this->draw(35, 3);
  const Matrix got = this->upload(whole);
  add_rows(this->bench.device, got, part,
           rows_for(this->bench.device, got, part, {0, 12}, this->blank(12, 3).values));
  const Dense exact = Dense::of(35, 3, [&](int row, int column) {
    return whole(row, column) *
           (Range{1, 4}.contains(row / 7) && Range{2, 6}.contains(row % 7) ? 2 : 1);
  });
  EXPECT_EQ(this->download(got).values, exact.values);
}

/// The state has only two directions outside the kept ones, so the rest must be made up.
TYPED_TEST(Pca, ATrialFrameIsOrthonormalAndSpansTheState) {
  const Dimensions size{.features = 101, .samples = 33, .kept = 3, .fresh = 5};
  auto& device = this->bench.device;
  this->bench.reserve_scratch(size.scratch_size());
  const Dense state = Dense::cosines(101, 5) * this->draw(5, 33);
  const Dense old_mean = this->draw(101, 1);
  std::vector<double> frame = Dense::cosines(101, 3).values;
  frame.insert(frame.end(), old_mean.values.begin(), old_mean.values.end());
  const std::span settled(this->bench.upload(frame), frame.size());
  const std::span trial(this->blank(101, 9).values, size.frame_size(8));
  OpenTrial{size, 1}.run(device, {settled}, {trial});
  const Dense product = state * this->draw(33, 5);
  const std::span on_device(this->upload(product).values, product.values.size());
  MoveMean{size, 2}.run(device, {on_device}, {trial});
  ImproveTrial{size}.run(device, {on_device}, {trial});

  const Dense basis = this->download(size.directions(trial));
  const Dense coefficients = state.turned() * basis;
  EXPECT_TRUE(
      agree((basis.turned() * basis).values, Dense::of(8, 8, std::equal_to()).values, 0, 1e-12));
  EXPECT_TRUE(agree((basis * coefficients.turned()).values, state.values, 0, 1e-12));

  const Dense means = Dense::of(101, 2, [&](int row, int column) {
    return column == 0 ? -product(row, 0) / (3 * 33)
                       : old_mean(row, 0) + product(row, 0) / (3 * 33);
  });
  const std::span values(this->blank(10, 8).values, TrialSummary::size_for(8));
  SummariseTrial{size}.run(device, {settled}, {trial},
                           {{this->upload(coefficients).values, 33UL * 8}}, {values});
  const TrialSummary summary(values, 8);
  EXPECT_TRUE(
      agree(this->download(summary.gram).values, (coefficients.turned() * coefficients).values));
  EXPECT_TRUE(agree(this->download(summary.drift).values,
                    std::span<const double>((means.turned() * basis).values).first(8)));
  EXPECT_TRUE(agree(this->download(summary.mean_products).values, (means.turned() * means).values));

  const Dense turn = this->draw(3, 8);
  SettleTrial{size}.run(device, {trial}, {{this->upload(turn).values, 24}}, {settled});
  EXPECT_TRUE(
      agree(this->download(size.directions(settled)).values, (basis * turn.turned()).values));
  EXPECT_TRUE(
      agree(this->download(size.mean(settled)).values, (means * Dense{2, 1, {0, 1}}).values));
}

/// A is the root of I + V Vᵀ.
TYPED_TEST(Pca, MomentWeightingAddsTheMomentsAndCanBeUndone) {
  const WeightingTable weighting{17, 3};
  const Dense weights = this->draw(17, 3);
  const std::vector<double> values = weighting.values_for(weights.view());
  const std::span table(this->bench.upload(values), values.size());
  const Dense x = this->draw(17, 5 * 7);
  const Matrix got{this->upload(x).values, 17 * 5, 7};
  const auto twice = [&](WeightingTable::Part part) {
    for (int time = 0; time < 2; ++time)
      weighting.apply(this->bench.device, table, part, got, this->blank(3, 35).values);
    return this->download(got).values;
  };
  Dense square = weights * weights.turned();
  for (int row = 0; row < 17; ++row) square.view()(row, row) += 1;
  EXPECT_TRUE(agree(twice(WeightingTable::forward), (square * x).values));
  EXPECT_TRUE(agree(twice(WeightingTable::backward), x.values, 0, 1e-12));
}

TEST(Factorisations, FindKnownPrincipalAxesFromAGramMatrix) {
  const Dense directions{3, 3, {0.6, 0, 0.8, 0, 1, 0, -0.8, 0, 0.6}};
  const Dense tall =
      Dense::cosines(41, 3) * Dense{3, 3, {7, 0, 0, 0, 2, 0, 0, 0, 0.5}} * directions;
  const Dense factor{4, 3, std::vector<double>(12)};
  GramFactor((tall.turned() * tall).view()).write_to(factor.view());
  const PrincipalAxes axes = principal_axes(factor.view());
  EXPECT_TRUE(agree(axes.lengths, std::vector{7.0, 2.0, 0.5}));
  const Dense overlaps = Dense{3, 3, axes.directions} * directions.turned();
  for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(std::abs(overlaps(axis, axis)), 1, 1e-13);
}

}  // namespace
}  // namespace vlasta::pca
