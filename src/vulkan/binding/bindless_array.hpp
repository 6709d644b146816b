// The descriptor set that holds the textures of a material table: its layout, its pool, and the
// length that the driver allows it.
#pragma once

#include <ferry/shader/rewrite.hpp>

#include <memory>

#include "vulkan/binding/set_layout.hpp"
#include "vulkan/memory/buffer_memory.hpp"

namespace ferry::vk {

/// The layout of a set whose one binding is `array`, with room for up to `length` descriptors.
SetShape bindless_shape(const Interface& all, const TextureArray& array, std::uint32_t length);

/// A length of at least `least` that the driver accepts for `array`, beside `others` descriptors in
/// the pipeline layout. The driver is asked, and then made to allocate such a set, so that a
/// refusal comes while the textures can still be bound instead. An error says why there is no such
/// length.
Result<std::uint32_t> find_bindless_length(const std::shared_ptr<const Device>& device,
                                           const Interface& all, const TextureArray& array,
                                           std::uint32_t least, std::uint64_t others);

/// A set of `layout`, in a pool of its own, with room for `length` descriptors.
Result<std::unique_ptr<BindlessArray>> create_bindless_set(
    BufferMemory& memory, std::shared_ptr<const DescriptorSetLayout> layout, std::uint32_t length);

}  // namespace ferry::vk
