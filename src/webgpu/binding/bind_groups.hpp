// The host's objects as descriptors, and bind groups that hold them.
#pragma once

#include <string>
#include <vector>

#include "memory/content_index.hpp"
#include "webgpu/binding/placeholder.hpp"
#include "webgpu/memory/buffer_memory.hpp"

namespace ferry::webgpu {

ErasedObject erase(const HostObject& object);
HostObject restore(const ErasedObject& object);

/// These two are Backend's calls.
Result<Descriptor> describe(const ErasedObject& object, const Resource& resource,
                            const Device& device);
void count_reference(const ErasedObject& object, bool adds);

/// What some of a family's programs read of one bind group, or all that an open layout has there.
struct BindGroupLayout {
  [[nodiscard]] Ref<WGPUBindGroup> create_group(const Device& device,
                                                const GroupContents& contents) const;

  std::string label;
  /// By rising binding.
  std::vector<WGPUBindGroupLayoutEntry> entries;
  Ref<WGPUBindGroupLayout> handle;
  /// For each entry, in an open layout.
  std::vector<Placeholder> placeholders = {};
};

/// One FrameContext's bind groups of one layout, by what they hold.
///
/// A loop that repeats from frame to frame asks for the same places, so it makes no new group. One
/// that a frame did not ask for goes with that frame, and with it ferry's references to its
/// objects.
class BindGroupCache final : public GroupAllocator {
 public:
  BindGroupCache(const Device& device, const BindGroupLayout& layout);
  BindGroupCache(const BindGroupCache&) = delete;
  BindGroupCache& operator=(const BindGroupCache&) = delete;
  ~BindGroupCache() override;

  Handle find(const GroupContents& contents, bool may_repeat, RecordCounts& counts,
              std::optional<Error>& error) override;
  void rewind(Tick now, Tick cutoff) override;

 private:
  struct Group {
    Ref<WGPUBindGroup> handle;
    bool is_used = true;
  };

  /// While it holds a reference to each object, no other can come to have the same handle.
  void count_references(std::uint32_t group, bool adds) const;

  const Device& device_;
  const BindGroupLayout& layout_;
  ContentIndex index_;
  std::vector<Group> groups_;
  /// The group that followed the last one found, which is usually the next to be asked for.
  std::uint32_t next_ = 0;
};

}  // namespace ferry::webgpu
