#include "solver/io/row_journal.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "solver/io/files.hpp"

namespace vlasta::inline io {

RowJournal::RowJournal(std::filesystem::path serves, int width)
    : serves_(std::move(serves)), width_(width) {
  const PartialFile name(serves_);  // Going out of scope, it leaves the file empty and nameless.
  // In append mode every write goes to the end, wherever reading has left off.
  file_.open(name.path(), std::ios::in | std::ios::app | std::ios::binary);
  if (!file_) throw_file_error("write", serves_);
}

int RowJournal::block_rows(int width) { return std::max(1, (1 << 17) / width); }

void RowJournal::append(std::span<const double> rows) {
  file_.write(reinterpret_cast<const char*>(rows.data()),
              static_cast<std::streamsize>(rows.size_bytes()));
  if (!file_) throw_file_error("write", serves_);
}

void RowJournal::read(int row, std::span<double> values) {
  if (!file_.flush()) throw_file_error("write", serves_);
  file_.seekg(std::streamoff{sizeof(double)} * row * width_);
  file_.read(reinterpret_cast<char*>(values.data()),
             static_cast<std::streamsize>(values.size_bytes()));
  if (!file_.seekp(0, std::ios::end)) throw_file_error("read back the rows of", serves_);
}

void RowJournal::for_each_block(Range rows,
                                const std::function<void(const Patch<const double>&)>& visit) {
  std::vector<double> values;
  for (Range block{rows.begin, rows.begin}; block.end < rows.end;) {
    block = {block.end, block.end + std::min(rows.end - block.end, block_rows(width_))};
    values.resize(static_cast<std::size_t>(block.size()) * width_);
    read(block.begin, values);
    visit({block, {0, width_}, values.data(), width_});
  }
}

}  // namespace vlasta::inline io
