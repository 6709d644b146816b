#pragma once

#include <array>
#include <utility>
#include <variant>
#include <vector>

#include "webgpu/memory/buffer_memory.hpp"
#include "webgpu/memory/scatter.hpp"

namespace ferry::webgpu {

/// Records into a render pass, a compute pass or a command encoder. Commands says how it packs each
/// StateValue.
class Encoder final : public CommandEncoder {
 public:
  Encoder(BufferMemory& memory, Scatter& scatter) : memory_(memory), scatter_(scatter) {}

  void select(const FamilyLayout& /*layout*/, PipelineKind /*kind*/) override {}
  void set_state(StateSlot slot, const StateValue& value) override;
  void bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                  std::uint32_t offset_count) override;
  void draw(detail::PackedMesh mesh, std::uint32_t first_instance,
            std::uint32_t instances) override;
  void draw_indirect(const IndirectDraws& draws) override;
  void push_constants(std::span<const std::byte> bytes) override;
  void dispatch(const Groups& groups) override;
  void fill_with_zeros(const Page& page, std::uint32_t size) override {
    memory_.send_zeros(page, size);
  }
  [[nodiscard]] Result<void> check_renders() const override;
  void copy(const Page& from, const Page& to, std::span<const CopyRegion> regions) override;
  Result<void> scatter(const Placement& from, const Page& to) override {
    return scatter_.record(memory_.device(), copies, from, to);
  }
  void end() override;

  /// Keeps a reference until end(). A batch compares handles, and one of any order sets them late.
  template <class WgpuHandle>
  void hold(WgpuHandle object) {
    constexpr std::uint64_t spread = 0x9e3779b97f4a7c15;
    const void*& recent = recently_held_[erase_handle(object) * spread >> 54];
    if (object != nullptr && std::exchange(recent, object) != object)
      held_.emplace_back(Ref<WgpuHandle>::share(object));
  }

  /// One of these is set from the start of a recorder to end().
  WGPURenderPassEncoder render = nullptr;
  WGPUComputePassEncoder compute = nullptr;
  WGPUCommandEncoder copies = nullptr;

 private:
  BufferMemory& memory_;
  Scatter& scatter_;
  std::vector<std::variant<Ref<WGPUBuffer>, Ref<WGPURenderPipeline>, Ref<WGPUComputePipeline>>>
      held_;
  /// Some of those, each at a place that its address picks.
  std::array<const void*, 1024> recently_held_{};
};

/// An index buffer's format shares a word with its offset.
inline constexpr int index_format_shift = 56;

}  // namespace ferry::webgpu
