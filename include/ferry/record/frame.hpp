#pragma once

#include <ferry/error.hpp>
#include <ferry/memory/options.hpp>
#include <ferry/record/frame_value.hpp>

#include <memory>
#include <optional>

namespace ferry {

class AnyLayout;
class Runtime;
namespace detail {
struct Access;
}

/// One frame's right to memory, on any graphics API. Cheap to copy, and safe to share between
/// threads. If the frame could not begin, its calls, recorders and streams return the reason.
class AnyFrame {
 public:
  /// Says that nothing recorded for this frame will be submitted, as when the swap chain is out of
  /// date. Its memory is reused at once, and the rows that its commands were to copy are due again
  /// (those that upload() simply wrote have arrived). Its number may be begun again, or skipped.
  /// Fails with wrong_order, and does nothing, unless it is the newest frame and all its recorders
  /// and streams have finished.
  Result<void> abandon() const;

  /// The same as a recorder's store_each(), for `layout` or a program. It needs no recorder, so the
  /// values can be written before the threads that draw them start.
  template <class Each>
  [[nodiscard]] Result<FrameValues<detail::ElementOf<Each>>> store_each(const AnyLayout& layout,
                                                                        const Each& each) const {
    using T = detail::ElementOf<Each>;
    const auto first = store_values(layout, {&host_type<T>, std::data(each)}, std::size(each));
    if (!first) return first.error();
    return FrameValues<T>(*first, std::size(each));
  }

 protected:
  /// Begins the frame; Context::begin_frame() has the contract.
  AnyFrame(std::shared_ptr<Runtime> runtime, FrameNumber number, FrameNumber last_finished);

  std::shared_ptr<Runtime> runtime_;
  FrameNumber number_;
  std::optional<Error> error_;

 private:
  friend struct detail::Access;

  [[nodiscard]] Result<detail::StoredValue> store_values(const AnyLayout& layout,
                                                         detail::Value first,
                                                         std::size_t count) const;
};

}  // namespace ferry
