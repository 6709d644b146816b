// What stands behind FrameValue and FrameValues.
#pragma once

#include <vector>

#include "memory/linear_allocator.hpp"
#include "record/array_stream.hpp"
#include "resources/family.hpp"

namespace ferry {

/// Where some stored values of one block lie. It never changes, so any thread may read it.
struct StoredPlace {
  const FamilyLayout* layout;
  std::uint32_t block;
  /// What a descriptor spans, with a value every `stride` bytes. It has no page if no program could
  /// read them there. For a runtime array it is that one value.
  Placement window = {};
  std::uint32_t stride = 0;
  /// Whether the values have copies on the CPU, for the programs that can't read the window.
  bool has_copies = false;
  /// These two are a runtime array's: its block's size, and if it is pooled, its field of a record.
  std::uint32_t size = 0;
  const std::byte* field = nullptr;
};

/// Packs `count` values that follow each other, none with a runtime array, `stride` bytes apart.
void pack_each(const CopyPlan& copy, std::byte* to, std::uint32_t stride,
               const detail::Value& first, std::size_t count);

/// The values that one FrameContext has stored for its frame.
class StoredValues {
 public:
  /// What the shaders read goes into `pages`, or if it has a runtime array into `arrays`.
  StoredValues(LinearAllocator& pages, ArrayStream& arrays, const MemoryOptions& options)
      : pages_(pages), arrays_(arrays), copies_(heap_, options) {}

  /// Stores `count` values that follow each other, and returns the first without its frame. The
  /// caller keeps `layout` alive until rewind().
  Result<detail::StoredValue> store(const FamilyLayout& layout, const detail::Value& first,
                                    std::size_t count);

  /// These two are as LinearAllocator's.
  void rewind(Tick now);
  void trim(Tick cutoff) { copies_.trim(cutoff); }

 private:
  /// Pages of the CPU's own memory.
  class Heap final : public PageSource {
   public:
    Result<const Page*> acquire(std::uint32_t size) override;
    void release(const Page& page) override;
    Result<std::uint32_t> publish(const Page& /*page*/, std::uint32_t /*begin*/,
                                  std::uint32_t end) override {
      return end;
    }
  };

  Result<detail::StoredValue> store_array(const FamilyLayout& layout, std::uint32_t block,
                                          const detail::Value& value);
  Result<void> write_in_place(StoredPlace& place, const detail::Value& first, std::size_t count,
                              std::uint32_t& index);
  std::byte* allocate_copy(std::size_t size, std::size_t alignment);
  const StoredPlace* keep(const StoredPlace& place);

  LinearAllocator& pages_;
  ArrayStream& arrays_;
  Heap heap_;
  LinearAllocator copies_;
  /// The newest place of each block. Values that share one can be drawn in turn at no cost.
  std::vector<const StoredPlace*> newest_;
};

}  // namespace ferry
