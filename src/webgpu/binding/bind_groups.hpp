// The host's objects as descriptors, and bind groups that hold them.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include "memory/content_index.hpp"
#include "webgpu/binding/placeholder.hpp"
#include "webgpu/memory/buffer_memory.hpp"

namespace ferry::webgpu {

ErasedObject erase(const HostObject& object);
HostObject restore(const ErasedObject& object);

/// The bytes of a storage block of the host's up to the end of its first element.
inline std::uint32_t least_size_of(const ShaderType& block) {
  return block.members.back().offset + block.members.back().type.stride;
}

/// These two are Backend's calls.
Result<Descriptor> describe(const ErasedObject& object, const Resource& resource,
                            const Device& device);
void count_reference(const ErasedObject& object, bool adds);

/// References to the host's objects. While they last, no other object gets one of their handles.
using HeldObjects =
    SlabVector<std::variant<Ref<WGPUTextureView>, Ref<WGPUSampler>, Ref<WGPUBuffer>>>;

/// What some of a family's programs read of one bind group, or all that an open layout has there.
struct BindGroupLayout {
  /// What share_group() keeps goes into `memory`.
  explicit BindGroupLayout(SlabAllocator<std::byte> memory) : shared_(memory) {}

  [[nodiscard]] Ref<WGPUBindGroup> create_group(const Device& device,
                                                const GroupContents& contents) const;
  /// Materials with equal contents get the same group, so that their draws merge in any order. Safe
  /// on any thread.
  [[nodiscard]] Result<std::shared_ptr<const LastingGroup>> share_group(
      const Device& device, const GroupContents& contents) const;
  /// The host's objects among the descriptors of a group's contents.
  [[nodiscard]] HeldObjects objects_in(const GroupContents& contents,
                                       SlabAllocator<std::byte> memory = {}) const;

  std::string label;
  /// By rising binding.
  std::vector<WGPUBindGroupLayoutEntry> entries;
  Ref<WGPUBindGroupLayout> handle;
  /// For each entry, in an open layout.
  std::vector<Placeholder> placeholders = {};

 private:
  /// The bytes of a group's descriptors.
  using Key = std::basic_string<char, std::char_traits<char>, SlabAllocator<char>>;

  mutable std::mutex mutex_;
  mutable SlabMap<Key, std::weak_ptr<const LastingGroup>> shared_;
  /// When there are so many, those that have expired are dropped.
  mutable std::size_t next_sweep_ = 0;
};

/// One FrameContext's bind groups of one layout, by what they hold.
///
/// A loop that repeats from frame to frame asks for the same places, so it makes no new group. One
/// that a frame did not ask for goes with that frame, and with it ferry's references to its
/// objects.
class BindGroupCache final : public GroupAllocator {
 public:
  BindGroupCache(const Device& device, const BindGroupLayout& layout);

  Handle find(const GroupContents& contents, bool may_repeat, RecordCounts& counts,
              std::optional<Error>& error) override;
  void rewind(Tick now, Tick cutoff) override;

 private:
  struct Group {
    Ref<WGPUBindGroup> handle;
    HeldObjects objects;
    bool is_used = true;
  };

  const Device& device_;
  const BindGroupLayout& layout_;
  ContentIndex index_;
  std::vector<Group> groups_;
  /// The group that followed the last one found, which is often the next to be asked for. It is
  /// tried only if that was so last time, since a wrong guess costs a cache miss.
  std::uint32_t next_ = 0;
  bool is_in_order_ = false;
};

}  // namespace ferry::webgpu
