#include "solver/array/staging.hpp"

#include <future>

#include "codelets/fill/gather.hpp"
#include "solver/io/array_shape.hpp"

namespace vlasta::inline array {

Buffer& Staging::take(std::size_t size) {
  const double bytes = static_cast<double>(sizeof(double) * size);
  if (next_ == buffers_.size() && (next_ < 2 || bytes_ + bytes <= context_.plan.staging_bytes)) {
    buffers_.emplace_back();
    bytes_ += bytes;
  }
  next_ %= buffers_.size();
  std::unique_ptr<Buffer>& buffer = buffers_[next_++];
  if (!buffer || buffer->size() < size) buffer = std::make_unique<Buffer>(size);
  return *buffer;
}

void Staging::send(const ArrayLayout& layout, const TileRow& row, const PostPart& post) {
  const int most = static_cast<int>(std::clamp(context_.plan.staging_bytes / 32, 0x1p17, 0x1p22));
  const int width = std::min(ArrayShape(layout).run_of_columns(), row.shape.batch);
  const int height = std::min(row.shape.points(), most / width);
  const int items_at_once = most / height / width * width;
  for (int point = 0; point < row.shape.points(); point += height) {
    for (int item = 0; item < row.shape.batch; item += items_at_once) {
      const Range points{point, std::min(point + height, row.shape.points())};
      const Range items{item, std::min(item + items_at_once, row.shape.batch)};
      Buffer& packed = take(1UL * points.size() * items.size());
      context_.runtime.submit(row.options, PackRuns{row.shape, points, items, width}, row.tiles,
                              packed);
      const auto arrival = std::make_shared<std::promise<HostView<const double>>>();
      const std::shared_future<HostView<const double>> view = arrival->get_future();
      packed.read_then(
          [arrival](HostView<const double> values) { arrival->set_value(std::move(values)); });
      std::vector<std::pair<int, Range>> runs;
      row.for_each_run(points,
                       [&](int first, Range rows) { runs.emplace_back(first - point, rows); });
      const Range columns{row.first_column + items.begin, row.first_column + items.end};
      const auto write = [=, path = layout.path](const World&, ArrayWriter& file) {
        for (int first = columns.begin; first < columns.end; first += width) {
          const Range line = columns.overlap({first, first + width});
          const double* values = &view.get()[1UL * (first - columns.begin) * points.size()];
          for (const auto& [skipped, rows] : runs)
            file.write(path, {rows, line, values + 1L * skipped * line.size(), line.size()});
        }
      };
      post(write, 0);
    }
  }
}

}  // namespace vlasta::inline array
