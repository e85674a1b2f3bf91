// Adds ten times its transpose to a matrix, with one of Vlasta's codelets and one of our own.

#include <iostream>
#include <vector>

#include "codelets/transpose/transpose.hpp"
#include "runtime/runtime.hpp"

/// sum += factor * term. Its loop is host code, so it is submitted with Place::cpu.
struct AddScaled {
  static constexpr const char* name = "add_scaled";
  double factor = 1;
  int size = 0;

  double bytes() const { return 24.0 * size; }

  template <class Device>
  void run(Device& /*device*/, vlasta::In term, vlasta::InOut sum) const {
    for (int index = 0; index < size; ++index) sum[index] += factor * term[index];
  }
};

int main() {
  const vlasta::World world;
  vlasta::Runtime runtime(world, vlasta::WorkerOptions{});

  constexpr int side = 3;
  vlasta::Buffer matrix(std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9});
  vlasta::Buffer transposed(matrix.size());

  // The second task waits for the first, since it reads what that one writes.
  const vlasta::TaskOptions on_cpu{.subject = "matrix", .place = vlasta::Place::cpu};
  runtime.submit(on_cpu, vlasta::Transpose{{side, side, side, side}}, matrix, transposed);
  runtime.submit(on_cpu, AddScaled{.factor = 10, .size = side * side}, transposed, matrix);
  runtime.wait();

  for (const double value : matrix.read()) std::cout << value << ' ';
  std::cout << '\n';
}
