#include <ferry/vulkan/context.hpp>

#include "message.hpp"
#include "vulkan/family.hpp"
#include "vulkan/runtime.hpp"

namespace ferry::vk {
namespace {

Result<void> check(const MemoryOptions& memory) {
  // One descriptor spans a page of records, and every device allows this much.
  constexpr std::uint32_t largest = Limits{}.storage.max_range;
  if (memory.first_page_bytes == 0 || memory.first_page_bytes > memory.largest_page_bytes ||
      memory.largest_page_bytes > largest) {
    return fail(ErrorCode::invalid_argument, "pages of ", memory.first_page_bytes, " to ",
                memory.largest_page_bytes, " bytes are not a range within 1 to ", largest);
  }
  if (memory.budget_bytes < memory.first_page_bytes) {
    return fail(ErrorCode::invalid_argument, "a budget of ", memory.budget_bytes,
                " bytes has no room for a first page of ", memory.first_page_bytes);
  }
  return {};
}

}  // namespace

Result<Context> Context::adopt(const DeviceInfo& device, const Options& options) {
  if (auto sane = check(options.memory); !sane) return sane.error();
  const auto adopted = Device::adopt(device);
  if (!adopted) return adopted.error();
  return Context(std::make_shared<Runtime>(*adopted, options));
}

Result<Program> Context::program(DrawnBy drawn_by, std::vector<ShaderCode> stages,
                                 const std::vector<BlockDeclaration>& blocks) const {
  const auto programs = family({ProgramCode(drawn_by, std::move(stages))}, blocks);
  if (!programs) return programs.error();
  return programs->front();
}

Result<std::vector<Program>> Context::family(const std::vector<ProgramCode>& programs,
                                             const std::vector<BlockDeclaration>& blocks) const {
  const auto shared = Family::create(runtime_->device(), programs, blocks);
  if (!shared) return shared.error();
  std::vector<Program> members;
  for (std::uint32_t i = 0; i < programs.size(); ++i) members.push_back(Program(*shared, i));
  return members;
}

Frame Context::begin_frame(FrameNumber number, FrameNumber last_finished) const {
  const auto begun = runtime_->begin_frame(number, last_finished);
  return {runtime_, number, begun ? std::nullopt : std::optional(begun.error())};
}

const Limits& Context::limits() const { return runtime_->device()->limits; }

Statistics Context::statistics() const { return runtime_->statistics(); }

Result<Recording*> Frame::lease() const {
  if (error_) return *error_;
  return runtime_->lease(number_);
}

Recorder Frame::record(VkCommandBuffer commands) const {
  if (commands == VK_NULL_HANDLE) {
    return Recorder(fail(ErrorCode::invalid_argument, "record() was given a null command buffer"));
  }
  const auto recording = lease();
  if (!recording) return Recorder(recording.error());
  (*recording)->begin(commands);
  return {runtime_, **recording};
}

Stream Frame::stream() const { return {runtime_, lease()}; }

}  // namespace ferry::vk
