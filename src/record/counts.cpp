#include <ferry/counts.hpp>

#include <initializer_list>

namespace ferry {

RecordCounts& RecordCounts::operator+=(const RecordCounts& other) {
  using Counts = RecordCounts;
  for (const auto count :
       {&Counts::draws, &Counts::draw_calls, &Counts::dispatches, &Counts::draws_skipped,
        &Counts::set_binds, &Counts::binds_saved, &Counts::set_writes, &Counts::bytes_used,
        &Counts::bytes_padded, &Counts::bytes_uploaded}) {
    this->*count += other.*count;
  }
  return *this;
}

}  // namespace ferry
