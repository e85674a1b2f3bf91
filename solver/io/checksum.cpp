#include "solver/io/checksum.hpp"

#include <bit>
#include <string>

namespace vlasta::inline io {
namespace {

/// 2^64 over the golden ratio. It is odd, so multiplying by it is one-to-one.
constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;

constexpr std::uint64_t mix(std::uint64_t word) {
  word = (word ^ (word >> 32)) * golden;
  return word ^ (word >> 29);
}

std::uint64_t hash(std::string_view text) {
  std::uint64_t state = text.size();
  for (const char letter : text) state = mix(state + static_cast<unsigned char>(letter));
  return state;
}

std::uint64_t hash(std::uint64_t place, std::span<const double> values) {
  std::uint64_t sum = 0;
  for (const double value : values) {
    sum += mix(std::bit_cast<std::uint64_t>(value) + place);
    place += golden;
  }
  return sum;
}

}  // namespace

void Checksum::add(std::string_view path, const ArrayShape& shape, const Piece& piece,
                   const double* values) {
  std::uint64_t seed = hash(path);
  for (const hsize_t extent : shape.extents()) seed = mix(seed + extent);
  const std::uint64_t row_length = shape.columns().size();
  const std::size_t columns = piece.columns.size();
  for (int row = piece.rows.begin; row < piece.rows.end; ++row, values += columns)
    sum_ += hash(seed + (row * row_length + piece.columns.begin) * golden, {values, columns});
}

void Checksum::add(std::int64_t first, std::span<const double> values) {
  sum_ += hash((first + 1) * golden, values);
}

void Checksum::add(std::string_view text) { sum_ += hash(text); }

std::int64_t Checksum::total(const World& world) const {
  std::uint64_t total = 0;
  for (const std::string& share : world.gather(std::to_string(sum_))) total += std::stoull(share);
  return static_cast<std::int64_t>(total);
}

}  // namespace vlasta::inline io
