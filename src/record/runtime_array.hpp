// Puts a block with a runtime array into a frame's memory.
#pragma once

#include "memory/linear_allocator.hpp"
#include "plan/program_layout.hpp"

namespace ferry {

/// The bytes that `block` has with those elements. Fails with limit_exceeded.
Result<std::uint32_t> array_block_size(const ProgramLayout& layout, std::uint32_t block,
                                       Items items);

/// Packs the value at `data`, which takes `size` bytes, and says where in `place`. That has just
/// those, for the sake of the array's length(), but is never empty. It is not the result, since a
/// copy of one would wait for the stores to mapped memory.
Result<void> write_array_block(const ProgramLayout& layout, std::uint32_t block, const void* data,
                               Items items, std::uint32_t size, LinearAllocator& pages,
                               Placement& place);

/// Writes what a record has of such a value, if its block is pooled: the members before the array,
/// and the ArraySpan of `count` elements at `offset` in their page.
void write_pooled_field(const ProgramLayout& layout, std::uint32_t block, const void* data,
                        std::size_t count, std::uint32_t offset, std::byte* field);

}  // namespace ferry
