// Puts a block with a runtime array into a frame's memory.
#pragma once

#include "memory/linear_allocator.hpp"
#include "plan/program_layout.hpp"

namespace ferry {

/// The bytes that `block` has with those elements. Fails with limit_exceeded.
Result<std::uint32_t> array_block_size(const ProgramLayout& layout, std::uint32_t block,
                                       Items items);

/// Packs the value at `data`, which takes `size` bytes. The result has just those, for the sake of
/// the array's length(), but is never empty.
Result<Placement> write_array_block(const ProgramLayout& layout, std::uint32_t block,
                                    const void* data, Items items, std::uint32_t size,
                                    LinearAllocator& pages);

/// Writes what a record has of such a value at `place`, if its block is pooled: the members before
/// the array, and the ArraySpan.
void write_pooled_field(const ProgramLayout& layout, std::uint32_t block, const void* data,
                        Items items, const Placement& place, std::byte* field);

}  // namespace ferry
