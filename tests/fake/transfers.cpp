// Copies, and the barriers around them.
//
// Nothing here knows what other command buffers do, so a copy must be ordered with anything that
// might come before or after it.
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags any_stage =
    transfer | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_VERTEX_INPUT_BIT |
    VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkAccessFlags any_read =
    VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT |
    VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
constexpr VkAccessFlags any_write = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;

/// One side of a barrier.
struct Scope {
  VkPipelineStageFlags stages;
  VkAccessFlags access;

  [[nodiscard]] bool covers(Scope wanted) const {
    if ((stages & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) != 0) wanted.stages = 0;
    if ((access & VK_ACCESS_MEMORY_READ_BIT) != 0) wanted.access &= ~any_read;
    if ((access & VK_ACCESS_MEMORY_WRITE_BIT) != 0) wanted.access &= ~any_write;
    return (wanted.stages & ~stages) == 0 && (wanted.access & ~access) == 0;
  }
};

void barrier(CommandBuffer& commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
             VkDependencyFlags, std::uint32_t count, const VkMemoryBarrier* barriers,
             std::uint32_t buffer_count, const VkBufferMemoryBarrier*, std::uint32_t image_count,
             const VkImageMemoryBarrier*) {
  require(buffer_count == 0 && image_count == 0, "this driver has only global barriers");
  require(from != 0 && to != 0, "a stage mask is 0 (03937)");
  constexpr Scope copying{transfer, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
  Transfers& transfers = commands.transfers;
  for (const VkMemoryBarrier& each : std::span(barriers, count)) {
    const Scope before{from, each.srcAccessMask};
    const Scope after{to, each.dstAccessMask};
    if (!before.covers({transfer, VK_ACCESS_TRANSFER_WRITE_BIT}) || !after.covers(copying))
      continue;
    transfers.read.clear();
    transfers.written.clear();
    if (before.covers({any_stage, any_write})) transfers.may_start = true;
    if (after.covers({any_stage, any_read | any_write})) transfers.unpublished = false;
  }
}

bool overlaps(const std::vector<Transfers::Range>& ranges, Transfers::Range range) {
  return std::any_of(ranges.begin(), ranges.end(), [&](Transfers::Range other) {
    return other.begin < range.end && range.begin < other.end;
  });
}

void add_region(Transfers& transfers, const Buffer& from, const Buffer& to,
                const VkBufferCopy& region) {
  const Transfers::Range source{region.srcOffset, region.srcOffset + region.size};
  const Transfers::Range target{region.dstOffset, region.dstOffset + region.size};
  require(region.size > 0, "a region is empty (01988)");
  require(source.end <= from.size && target.end <= to.size,
          "a region passes its buffer's end (00115, 00116)");
  transfers.read[from.id].push_back(source);
  require(!overlaps(transfers.written[from.id], source) &&
              !overlaps(transfers.written[to.id], target) &&
              !overlaps(transfers.read[to.id], target),
          "two copies overlap with no barrier between them");
  transfers.written[to.id].push_back(target);
}

void copy_buffer(CommandBuffer& commands, VkBuffer source, VkBuffer target, std::uint32_t count,
                 const VkBufferCopy* given) {
  const auto from = commands.state.objects.get<Buffer>(source);
  const auto to = commands.state.objects.get<Buffer>(target);
  commands.use(from);
  commands.use(to);
  from->require_usable_as(VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
  to->require_usable_as(VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  require(count > 0, "there are no regions");
  require(commands.transfers.may_start, "no barrier orders the copy after earlier commands");
  const std::vector regions(given, given + count);
  for (const VkBufferCopy& region : regions) {
    add_region(commands.transfers, *from, *to, region);
    commands.command().count += static_cast<std::uint32_t>(region.size);
  }
  commands.transfers.unpublished = true;
  commands.defer([=, &commands](std::vector<Draw>&) {
    for (const VkBufferCopy& region : regions) {
      commands.write(to, region.dstOffset, commands.read(from, region.srcOffset, region.size));
    }
  });
}

void fill_buffer(CommandBuffer& commands, VkBuffer target, VkDeviceSize offset, VkDeviceSize size,
                 std::uint32_t word) {
  const auto to = commands.state.objects.get<Buffer>(target);
  commands.use(to);
  to->require_usable_as(VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  require(word == 0, "this driver fills only with zeros");
  require(size != 0 && (offset | size) % 4 == 0,
          "the range is empty or not in words (00025 to 00028)");
  require(commands.transfers.may_start, "no barrier orders the fill after earlier commands");
  commands.transfers.unpublished = true;
  commands.defer([=, &commands](std::vector<Draw>&) { commands.write(to, offset, Bytes(size)); });
}

}  // namespace

void add_transfer_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkCmdPipelineBarrier, barrier),
      FERRY_FAKE_ENTRY(vkCmdCopyBuffer, copy_buffer),
      FERRY_FAKE_ENTRY(vkCmdFillBuffer, fill_buffer),
  });
}

}  // namespace ferry::test::fake
