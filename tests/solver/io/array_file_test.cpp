#include "solver/io/array_file.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "solver/io/stored_arrays.hpp"
#include "tests/solver/io/scratch_folder.hpp"

namespace vlasta {

void PrintTo(const ArrayLayout& layout, std::ostream* out) {
  *out << testing::PrintToString(ArrayShape(layout).extents());
}

namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Coordinate> axes_of(const std::string& prefix, const std::vector<int>& lengths) {
  std::vector<Coordinate> axes;
  for (const int length : lengths) {
    axes.push_back({prefix + std::to_string(axes.size()), std::vector<double>(length)});
  }
  return axes;
}

ArrayLayout layout_of(const std::vector<int>& slow, const std::vector<int>& fast) {
  return {"group/f", "a test array", axes_of("v", slow), axes_of("x", fast)};
}

/// Each value is its own flattened index.
std::vector<double> counting_values(const ArrayShape& shape) {
  std::vector<double> values(static_cast<std::size_t>(shape.rows().size()) *
                             shape.columns().size());
  std::iota(values.begin(), values.end(), 0.0);
  return values;
}

std::vector<Range> random_cuts(Range whole, std::mt19937& random) {
  std::vector<Range> parts;
  for (int begin = 0; begin < whole.end; begin = parts.back().end) {
    parts.push_back({begin, std::min<int>(whole.end, begin + 1 + random() % (whole.end / 2 + 1))});
  }
  return parts;
}

template <class Value>
std::vector<Patch<Value>> random_patches(const ArrayShape& shape, Value* values, unsigned seed) {
  std::mt19937 random(seed);
  const std::int64_t stride = shape.columns().size();
  std::vector<Patch<Value>> patches;
  for (const Range rows : random_cuts(shape.rows(), random)) {
    for (const Range columns : random_cuts(shape.columns(), random)) {
      patches.push_back({rows, columns, values + rows.begin * stride + columns.begin, stride});
    }
  }
  std::shuffle(patches.begin(), patches.end(), random);
  return patches;
}

/// Returns the checksum. The ranks take the patches in turn.
std::int64_t write_in_patches(const std::filesystem::path& path, const ArrayLayout& layout,
                              const std::vector<double>& values, unsigned seed) {
  Checksum checksum;
  ArrayFile file(path, *test_world, &checksum);
  file.declare(layout);
  int turn = 0;
  for (const auto& patch : random_patches(ArrayShape(layout), values.data(), seed)) {
    if (turn++ % test_world->size() == test_world->rank()) file.write(layout.path, patch);
  }
  file.commit();
  return checksum.total(*test_world);
}

class AnyShape : public testing::TestWithParam<ArrayLayout> {
 public:
  const ScratchFolder folder;
  const ArrayShape array_shape{GetParam()};
  const std::vector<double> counted = counting_values(array_shape);
};

TEST_P(AnyShape, PatchesLandWhereHdf5ItselfFindsThem) {
  write_in_patches(folder / "a.h5", GetParam(), counted, 1);

  const hdf5::Handle file = hdf5::open_file(folder / "a.h5");
  const hdf5::Handle dataset = hdf5::open_dataset(file, GetParam().path);
  std::vector<double> stored(counted.size(), -1);
  hdf5::check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, stored.data()));
  EXPECT_TRUE(stored == counted);
}

TEST_P(AnyShape, ReadsBackInOtherPatches) {
  write_in_patches(folder / "a.h5", GetParam(), counted, 2);

  StoredArrays file(folder / "a.h5");
  std::vector<double> stored(counted.size(), -1);
  for (const auto& patch : random_patches(array_shape, stored.data(), 3))
    file.read(GetParam(), patch);
  EXPECT_TRUE(stored == counted);
}

TEST_P(AnyShape, ChecksumDoesNotDependOnTheCuts) {
  const std::int64_t written = write_in_patches(folder / "a.h5", GetParam(), counted, 4);
  EXPECT_EQ(write_in_patches(folder / "b.h5", GetParam(), counted, 5), written);

  Checksum read;
  StoredArrays(folder / "a.h5").add_share_to(read, *test_world);
  EXPECT_EQ(read.total(*test_world), written);
}

TEST(ArrayFile, ItsPathMayHaveColons) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder / "12:30" / "t:5.h5";
  if (test_world->is_root()) std::filesystem::create_directory(path.parent_path());
  test_world->barrier();
  const ArrayLayout layout = layout_of({5}, {7});
  const std::int64_t written =
      write_in_patches(path, layout, counting_values(ArrayShape(layout)), 1);

  Checksum read;
  StoredArrays(path).add_share_to(read, *test_world);
  EXPECT_EQ(read.total(*test_world), written);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}), 1);
}

INSTANTIATE_TEST_SUITE_P(ArrayFile, AnyShape,
                         testing::Values(layout_of({}, {}), layout_of({7}, {}),
                                         layout_of({}, {5, 3, 4}), layout_of({}, {3, 150'001}),
                                         layout_of({4101}, {71}), layout_of({67, 61}, {3, 37}),
                                         layout_of({3, 1, 5}, {2, 7, 3})));

TEST(Checksum, NoticesValuesThatSwapPlacesOrBothChangeSign) {
  const ScratchFolder folder;
  const ArrayLayout layout = layout_of({4}, {6});
  const std::vector<double> values = counting_values(ArrayShape(layout));
  const std::int64_t original = write_in_patches(folder / "a.h5", layout, values, 1);

  std::vector<double> swapped = values;
  std::swap(swapped[3], swapped[9]);
  EXPECT_NE(write_in_patches(folder / "a.h5", layout, swapped, 1), original);
  std::vector<double> negated = values;
  negated[3] *= -1;
  negated[9] *= -1;
  EXPECT_NE(write_in_patches(folder / "a.h5", layout, negated, 1), original);
}

TEST(ArrayFile, FailureOnOneRankReachesAllAndKeepsTheOlderFile) {
  const ScratchFolder folder;
  const ArrayLayout layout = layout_of({}, {4});
  write_in_patches(folder / "a.h5", layout, {1, 2, 3, 4}, 1);
  const std::string before = read_text_file(folder / "a.h5");
  {
    ArrayFile file(folder / "a.h5", *test_world);
    file.declare(layout);
    const std::vector<double> values(5);
    if (test_world->rank() == test_world->size() - 1) {
      file.write(layout.path, {{0, 1}, {0, 5}, values.data(), 5});
    }
    EXPECT_THAT([&] { file.commit(); }, ThrowsMessage<SharedFailure>(HasSubstr("outside")));
  }
  test_world->barrier();
  EXPECT_EQ(read_text_file(folder / "a.h5"), before);
  EXPECT_FALSE(std::filesystem::exists(folder / "a.h5.partial"));
}

}  // namespace
}  // namespace vlasta
