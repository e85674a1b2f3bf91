#include "solver/array/host_fill.hpp"

#include <algorithm>
#include <future>

namespace vlasta::inline array {

void fill_on_host(std::span<const TileRow> strips, const RowSampler& sample, int threads) {
  if (strips.empty()) return;
  std::vector<std::vector<HostView<double>>> tiles(strips.size());
  for (std::size_t strip = 0; strip < strips.size(); ++strip) {
    for (Buffer* tile : strips[strip].tiles) tiles[strip].push_back(tile->overwrite());
  }
  const TileRow& last = strips.back();
  const std::int64_t columns = last.columns().end;
  const int at_once = static_cast<int>(divide_up<std::int64_t>(1 << 20, columns));
  const auto fill = [&](Range share) {
    std::vector<double> values;
    for (int tile = 0; tile < last.shape.tiles(); ++tile) {
      const Range block = last.points_of(tile);
      const Range own = block.overlap(share);
      for (int first = own.begin; first < own.end; first += at_once) {
        const int count = std::min(at_once, own.end - first);
        values.resize(count * columns);
        last.for_each_run({first, first + count}, [&](int point, Range rows) {
          sample(rows.begin,
                 std::span(values).subspan((point - first) * columns, rows.size() * columns));
        });
        for (std::size_t index = 0; index < strips.size(); ++index) {
          const TileRow& strip = strips[index];
          with_precision(strip.shape.precision, [&]<class Real>() {
            Real* to = values_in<Real>(tiles[index][tile].data());
            for (int row = 0; row < count; ++row) {
              std::copy_n(&values[row * columns + strip.first_column], strip.shape.batch,
                          to + (first + row - block.begin) * strip.shape.point_step);
            }
          });
        }
      }
    }
  };
  std::vector<std::future<void>> shares;
  for (int thread = 0; thread < threads; ++thread) {
    shares.push_back(
        std::async(std::launch::async, fill, even_part(last.shape.points(), threads, thread)));
  }
  for (std::future<void>& share : shares) share.get();
}

}  // namespace vlasta::inline array
