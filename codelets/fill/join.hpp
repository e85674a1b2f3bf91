#pragma once

#include "codelets/fill/codelets.hpp"

namespace vlasta::inline codelets {

/// Copies buffers one after the other into a page of a log, from `at` on.
struct JoinRecord {
  static constexpr const char* name = "reduction_record";
  std::size_t at = 0;
  std::size_t size = 0;

  double bytes() const { return 16.0 * static_cast<double>(size); }

  template <class Device>
  void run(Device& device, Many<In> pieces, InOut page) const {
    double* target = page.data() + at;
    for (int index = 0; index < pieces.size(); ++index) {
      for_each(device, 1, std::ssize(pieces[index]), CopyValues{pieces[index].data(), target});
      target += pieces[index].size();
    }
  }
};

}  // namespace vlasta::inline codelets
