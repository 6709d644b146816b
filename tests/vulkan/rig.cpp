#include "vulkan/rig.hpp"

#include <cstring>
#include <deque>
#include <numeric>

#include "host/pipeline.hpp"

namespace ferry::test {
namespace {

constexpr VkExtent2D extent{Picture::width, Picture::height};
constexpr VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr std::size_t pixel_count = Picture::width * Picture::height;

bool has_route(const vk::Features& features, Route route) {
  if (route == Route::inline_block) return features.inline_uniform_block;
  return route != Route::push_descriptor || features.push_descriptor;
}

gpu::Buffer counting_indices(const gpu::Device& device) {
  std::vector<std::uint32_t> indices(1024);
  std::iota(indices.begin(), indices.end(), 0);
  return gpu::Buffer::host_copy(device, std::as_bytes(std::span(indices)),
                                VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
}

gpu::Owned<VkFramebuffer> make_framebuffer(const gpu::Device& device, VkRenderPass render_pass,
                                           VkImageView view) {
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = render_pass,
                                     .attachmentCount = 1,
                                     .pAttachments = &view,
                                     .width = extent.width,
                                     .height = extent.height,
                                     .layers = 1};
  return FERRY_GPU_CREATE(Framebuffer, device.handle(), info);
}

void cover_target(VkCommandBuffer cmd) {
  const VkViewport viewport{.width = extent.width, .height = extent.height, .maxDepth = 1};
  const VkRect2D scissor{.extent = extent};
  vkCmdSetViewport(cmd, 0, 1, &viewport);
  vkCmdSetScissor(cmd, 0, 1, &scissor);
}

}  // namespace

Row Picture::row(std::size_t y, std::size_t count) const {
  const auto pixels_of_row = std::span(pixels).subspan(y * width, count);
  return {pixels_of_row.begin(), pixels_of_row.end()};
}

Rig::Checked::~Checked() { EXPECT_THAT(device.log->take(), testing::IsEmpty()); }

Rig::Rig(const vk::Options& options, DeviceKind kind)
    : shared_{shared_device(kind)},
      context_(shared_.device.device->adopt(options)),
      target_(device(), {.extent = extent, .color = format}),
      image_(device(), {extent, format,
                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}),
      framebuffer_(make_framebuffer(device(), target_.render_pass(), image_.view())),
      indices_(counting_indices(device())) {}

bool Rig::has(Route route) const { return has_route(features(), route); }

Result<vk::Program> Rig::program(const Probe& probe, const std::vector<BlockDeclaration>& blocks,
                                 DrawnBy drawn_by, const CompileOptions& options) const {
  return context_.program(drawn_by,
                          {compile(Stage::vertex, probe.vertex_source(), options),
                           compile(Stage::fragment, probe.fragment_source(), options)},
                          blocks);
}

Result<std::vector<vk::Program>> Rig::family(const std::vector<Probe>& probes,
                                             const std::vector<BlockDeclaration>& blocks,
                                             const vk::FamilyOptions& options) const {
  std::deque<std::vector<std::uint32_t>> modules;
  std::vector<vk::ProgramCode> programs;
  for (const Probe& probe : probes) {
    const auto& vertex = modules.emplace_back(compile(Stage::vertex, probe.vertex_source()));
    const auto& fragment = modules.emplace_back(compile(Stage::fragment, probe.fragment_source()));
    programs.emplace_back(DrawnBy::ferry, std::vector<ShaderCode>{vertex, fragment});
  }
  return context_.family(programs, blocks, options);
}

Result<vk::Program> Rig::kernel(const Probe& probe,
                                const std::vector<BlockDeclaration>& blocks) const {
  return context_.program(DrawnBy::ferry,
                          {compile(Stage::compute, probe.compute_source(Picture::width))}, blocks);
}

Pipeline Rig::pipeline(const Result<vk::Program>& program) const {
  const vk::Program made = value_of(program);
  if (!made.spirv(Stage::compute).empty())
    return {made, tool::host::make_compute_pipeline(device(), made)};
  gpu::PipelineOptions options;
  if (!made.spirv(Stage::tessellation_control).empty())
    options.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  return {made, tool::host::make_pipeline(device(), target_, made, options)};
}

Picture Rig::frame(const Body& body) {
  Shot shot(*this);
  shot.render([&] { body(shot.pass(), shot.cmd()); });
  shot.finish();
  shot.submit();
  return shot.wait().front();
}

Picture Rig::batch(const Pipeline& pipeline, const std::function<void(vk::Batch&)>& body) {
  return shoot([&](Shot& shot) { shot.batch(pipeline, body); }).front();
}

std::vector<Picture> Rig::frames(std::uint32_t count,
                                 const std::function<void(Shot&, std::uint32_t)>& body) {
  std::deque<Shot> shots;
  std::vector<Picture> pictures;
  const auto wait_for_oldest = [&] {
    for (Picture& picture : shots.front().wait()) pictures.push_back(std::move(picture));
    shots.pop_front();
  };
  for (std::uint32_t index = 0; index < count; ++index) {
    Shot& shot = shots.emplace_back(*this);
    body(shot, index);
    shot.finish();
    if (shots.size() > 1) shots[shots.size() - 2].submit();
    if (shots.size() == frames_in_flight) wait_for_oldest();
  }
  shots.back().submit();
  while (!shots.empty()) wait_for_oldest();
  for (const Picture& picture : pictures) value_of(picture.finished);
  return pictures;
}

std::vector<Picture> Rig::shoot(const std::function<void(Shot&)>& body) {
  return frames(1, [&](Shot& shot, std::uint32_t) { body(shot); });
}

Shot::Shot(Rig& rig)
    : rig_(rig),
      number_(rig.next_frame_++),
      frame_(rig.context_.begin_frame(number_, rig.last_finished_)),
      commands_(rig.device()),
      cmd_(commands_.begin()),
      pass_(frame_.record(cmd_)) {}

void Shot::render(const std::function<void()>& body, VkSubpassContents contents) {
  const VkClearValue clear{.color = {{undrawn[0], undrawn[1], undrawn[2], undrawn[3]}}};
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = rig_.target_.render_pass(),
                                   .framebuffer = rig_.framebuffer_.get(),
                                   .renderArea = {.extent = extent},
                                   .clearValueCount = 1,
                                   .pClearValues = &clear};
  cover_target(cmd_);
  vkCmdBindIndexBuffer(cmd_, rig_.indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
  vkCmdBeginRenderPass(cmd_, &info, contents);
  body();
  vkCmdEndRenderPass(cmd_);
  const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {extent.width, extent.height, 1}};
  vkCmdCopyImageToBuffer(cmd_, rig_.image_.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                         canvas().buffer, 1, &region);
}

void Shot::batch(const Pipeline& pipeline, const std::function<void(vk::Batch&)>& body) {
  render([&] {
    pipeline.use_in(pass_);
    pass_.batch(body);
  });
}

void Shot::execute(std::span<const VkCommandBuffer> secondaries) {
  const auto count = static_cast<std::uint32_t>(secondaries.size());
  render([&] { vkCmdExecuteCommands(cmd_, count, secondaries.data()); },
         VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
}

vk::Buffer Shot::canvas() {
  const Row blank(pixel_count, undrawn);
  pictures_.push_back(gpu::Buffer::host_copy(
      rig_.device(), std::as_bytes(std::span(blank)),
      VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
  return {pictures_.back().handle()};
}

std::vector<Picture> Shot::wait() {
  commands_.wait();
  rig_.last_finished_ = number_;
  std::vector<Picture> pictures(pictures_.size(), {Row(pixel_count), finished_});
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    std::memcpy(pictures[i].pixels.data(), pictures_[i].bytes().data(), pictures_[i].size());
  }
  return pictures;
}

Secondaries::Secondaries(const Rig& rig) : rig_(rig) {
  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = rig.device().queue_family()};
  pool_ = FERRY_GPU_CREATE(CommandPool, rig.device().handle(), info);
}

VkCommandBuffer Secondaries::record(const std::function<void(VkCommandBuffer)>& body) {
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool_.get(),
                                        .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                        .commandBufferCount = 1};
  VkCommandBuffer cmd = VK_NULL_HANDLE;
  gpu::check(vkAllocateCommandBuffers(rig_.device().handle(), &one, &cmd),
             "vkAllocateCommandBuffers");
  const VkCommandBufferInheritanceInfo inherited{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
      .renderPass = rig_.target().render_pass()};
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                      .pInheritanceInfo = &inherited};
  gpu::check(vkBeginCommandBuffer(cmd, &info), "vkBeginCommandBuffer");
  cover_target(cmd);
  body(cmd);
  gpu::check(vkEndCommandBuffer(cmd), "vkEndCommandBuffer");
  return cmd;
}

void RouteTest::SetUp() {
  if (!has_route(shared_device(DeviceKind::full).device->info().enabled, GetParam())) {
    GTEST_SKIP() << "the device has no " << to_string(GetParam()) << " route";
  }
}

}  // namespace ferry::test
