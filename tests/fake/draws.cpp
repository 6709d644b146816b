// The draw commands, direct and indirect, and dispatches.
#include <cstring>

#include "fake/shading.hpp"
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

struct Instances {
  Mesh mesh;
  std::uint32_t first;
  std::uint32_t count;
};

Instances instances_of(const VkDrawIndirectCommand& draw) {
  return {Mesh::vertices(draw.vertexCount, draw.firstVertex), draw.firstInstance,
          draw.instanceCount};
}

Instances instances_of(const VkDrawIndexedIndirectCommand& draw) {
  return {Mesh::indexed(draw.indexCount, draw.firstIndex, draw.vertexOffset), draw.firstInstance,
          draw.instanceCount};
}

void start_shaders(CommandBuffer& commands, const BoundState& bound) {
  require(!commands.transfers.unpublished, "no barrier follows the last copy");
  commands.transfers.may_start = false;
  check_bindings(bound);
}

void check_draw(CommandBuffer& commands, bool indexed) {
  start_shaders(commands, commands.graphics);
  require(!indexed || commands.graphics.index_buffer.object != 0,
          "no index buffer is bound (07312)");
}

void execute(CommandBuffer& commands, const BoundState& bound, const Instances& instances,
             std::vector<Draw>& draws) {
  // No test draws so many, and a count that is poison would take all the machine's memory.
  require(instances.count <= 1U << 20, "{} instances can't be meant", instances.count);
  for (std::uint32_t i = 0; i < instances.count; ++i) {
    draws.push_back(shade(commands, bound, instances.mesh, instances.first + i));
  }
}

void draw_direct(CommandBuffer& commands, const Instances& instances) {
  commands.command().count = instances.count;
  check_draw(commands, instances.mesh.source == Mesh::Source::indices);
  commands.defer([&commands, bound = commands.graphics, instances](std::vector<Draw>& draws) {
    execute(commands, bound, instances, draws);
  });
}

void draw(CommandBuffer& commands, std::uint32_t count, std::uint32_t instances,
          std::uint32_t first, std::uint32_t first_instance) {
  draw_direct(commands, {Mesh::vertices(count, first), first_instance, instances});
}

void draw_indexed(CommandBuffer& commands, std::uint32_t count, std::uint32_t instances,
                  std::uint32_t first, std::int32_t vertex_offset, std::uint32_t first_instance) {
  draw_direct(commands, {Mesh::indexed(count, first, vertex_offset), first_instance, instances});
}

template <class Arguments>
void draw_indirect(CommandBuffer& commands, VkBuffer handle, VkDeviceSize offset,
                   std::uint32_t count, std::uint32_t stride) {
  const Config& config = commands.state.config;
  commands.command().count = count;
  check_draw(commands, std::is_same_v<Arguments, VkDrawIndexedIndirectCommand>);
  const auto buffer = commands.state.objects.get<Buffer>(handle);
  commands.use(buffer);
  buffer->require_usable_as(VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
  require(offset % 4 == 0, "offset {} is not a multiple of 4 (02710)", offset);
  require(count <= 1 || config.features.multiDrawIndirect == VK_TRUE,
          "{} draws need multiDrawIndirect (02718)", count);
  require(count <= config.limits.maxDrawIndirectCount,
          "{} draws exceed maxDrawIndirectCount (02719)", count);
  require(count <= 1 || (stride % 4 == 0 && stride >= sizeof(Arguments)),
          "stride {} is too small or not a multiple of 4 (00476, 00528)", stride);

  commands.defer([=, &commands, &config, bound = commands.graphics](std::vector<Draw>& draws) {
    for (VkDeviceSize i = 0; i < count; ++i) {
      const Bytes bytes = commands.read(buffer, offset + i * stride, sizeof(Arguments));
      Arguments arguments;
      std::memcpy(&arguments, bytes.data(), sizeof arguments);
      require(arguments.firstInstance == 0 || config.features.drawIndirectFirstInstance == VK_TRUE,
              "a first instance of {} needs drawIndirectFirstInstance (00501, 00554)",
              arguments.firstInstance);
      execute(commands, bound, instances_of(arguments), draws);
    }
  });
}

void dispatch(CommandBuffer& commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const std::uint32_t* most = commands.state.config.limits.maxComputeWorkGroupCount;
  require(x <= most[0] && y <= most[1] && z <= most[2],
          "the groups exceed maxComputeWorkGroupCount (00386 to 00388)");
  start_shaders(commands, commands.compute);
  commands.defer([=, &commands, bound = commands.compute](std::vector<Draw>& draws) {
    draws.emplace_back(shade(commands, bound, {}, 0)).groups = {x, y, z};
  });
}

}  // namespace

void add_draw_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkCmdDispatch, dispatch),
      FERRY_FAKE_ENTRY(vkCmdDraw, draw),
      FERRY_FAKE_ENTRY(vkCmdDrawIndexed, draw_indexed),
      FERRY_FAKE_ENTRY(vkCmdDrawIndirect, draw_indirect<VkDrawIndirectCommand>),
      FERRY_FAKE_ENTRY(vkCmdDrawIndexedIndirect, draw_indirect<VkDrawIndexedIndirectCommand>),
  });
}

}  // namespace ferry::test::fake
