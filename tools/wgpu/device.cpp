#include "wgpu/device.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <utility>

#ifndef FERRY_ON_DAWN
#include <wgpu.h>
#endif

namespace ferry::tool::wgpu {
namespace {

std::string text_of(WGPUStringView text) {
  return text.data != nullptr ? std::string(text.data, text.length) : "";
}

/// wgpu-native and Dawn both answer a request before they return.
template <class Handle>
struct Answer {
  template <class Status>
  static void take(Status, Handle handle, WGPUStringView message, void* answer, void*) {
    *static_cast<Answer*>(answer) = {handle, text_of(message)};
  }
  Owned<Handle> value(const std::string& what) const {
    if (handle != nullptr) return own(handle);
    // The cause is the last line; those above it only say "Validation Error".
    const std::string lines = message.substr(0, message.find_last_not_of(" \n") + 1);
    const std::size_t cause = lines.find_first_not_of(' ', lines.rfind('\n') + 1);
    throw std::runtime_error("WebGPU has no " + what + ": " +
                             lines.substr(std::min(cause, lines.size())));
  }

  Handle handle = nullptr;
  std::string message;
};

/// wgpu enables Wayland surfaces, so Mesa's layer that orders devices looks for a compositor, and
/// outside a login session prints errors about it. The layer stays if it was told what to choose.
void keep_mesa_quiet() {
#ifdef __linux__
  if (std::getenv("XDG_RUNTIME_DIR") == nullptr && std::getenv("MESA_VK_DEVICE_SELECT") == nullptr)
    setenv("NODEVICE_SELECT", "1", 0);
#endif
}

#ifdef FERRY_ON_DAWN

constexpr bool has_compatibility_mode = true;
constexpr std::array<WGPUFeatureName, 0> multi_draw_features{};

Owned<WGPUInstance> create_instance() {
  keep_mesa_quiet();
  const WGPUInstanceFeatureName feature = WGPUInstanceFeatureName_TimedWaitAny;
  const WGPUInstanceDescriptor descriptor{.requiredFeatureCount = 1, .requiredFeatures = &feature};
  return own(wgpuCreateInstance(&descriptor));
}

/// Dawn's devices are thread-safe only on request, and round their timestamps unless told not to.
WGPUChainedStruct* device_extras(std::vector<WGPUFeatureName>& features) {
  features.push_back(WGPUFeatureName_ImplicitDeviceSynchronization);
  static constexpr const char* rounding = "timestamp_quantization";
  static WGPUDawnTogglesDescriptor toggles{.chain = {.sType = WGPUSType_DawnTogglesDescriptor},
                                           .disabledToggleCount = 1,
                                           .disabledToggles = &rounding};
  return &toggles.chain;
}

/// Waits for the queue, and then runs the callbacks that are due.
void finish_work(WGPUInstance instance, const Device& device) {
  const auto ignore = [](WGPUQueueWorkDoneStatus, WGPUStringView, void*, void*) {};
  WGPUFutureWaitInfo done{wgpuQueueOnSubmittedWorkDone(
      device.queue(), {.mode = WGPUCallbackMode_WaitAnyOnly, .callback = ignore})};
  if (wgpuInstanceWaitAny(instance, 1, &done, UINT64_MAX) != WGPUWaitStatus_Success)
    throw std::runtime_error("wgpuInstanceWaitAny failed");
  wgpuInstanceProcessEvents(instance);
}

#else

constexpr bool has_compatibility_mode = false;
const std::array multi_draw_features{
    WGPUFeatureName_IndirectFirstInstance,
    static_cast<WGPUFeatureName>(WGPUNativeFeature_MultiDrawIndirectCount)};

/// Not OpenGL, whose loader prints complaints on a machine without a display.
Owned<WGPUInstance> create_instance() {
  keep_mesa_quiet();
  const WGPUInstanceExtras extras{
      .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
      .backends = WGPUInstanceBackend_Primary};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  return own(wgpuCreateInstance(&descriptor));
}

WGPUChainedStruct* device_extras(std::vector<WGPUFeatureName>&) { return nullptr; }

void finish_work(WGPUInstance, const Device& device) {
  wgpuDevicePoll(device.handle(), true, nullptr);
}

#endif

Owned<WGPUAdapter> request_adapter(WGPUInstance instance) {
  const bool compatibility_mode = in_compatibility_mode();
  if (compatibility_mode && !has_compatibility_mode)
    throw std::runtime_error("FERRY_COMPATIBILITY_MODE is set, but wgpu-native has no such mode");
  const WGPURequestAdapterOptions options{
      .featureLevel = compatibility_mode ? WGPUFeatureLevel_Compatibility : WGPUFeatureLevel_Core,
      .powerPreference = WGPUPowerPreference_HighPerformance};
  Answer<WGPUAdapter> answer;
  wgpuInstanceRequestAdapter(instance, &options,
                             {.mode = WGPUCallbackMode_AllowSpontaneous,
                              .callback = Answer<WGPUAdapter>::take,
                              .userdata1 = &answer});
  return answer.value("adapter");
}

/// With every bit set, each limit is undefined, and so takes its default.
WGPULimits default_limits() {
  WGPULimits limits;
  std::memset(&limits, 0xFF, sizeof limits);
  limits.nextInChain = nullptr;
  return limits;
}

}  // namespace

bool in_compatibility_mode() {
  const char* value = std::getenv("FERRY_COMPATIBILITY_MODE");
  return value != nullptr && *value != '\0';
}

DeviceOptions DeviceOptions::most() {
  const auto limits = [](WGPULimits& wanted, const WGPULimits& adapter) {
    wanted.maxBufferSize = adapter.maxBufferSize;
    wanted.maxStorageBufferBindingSize = adapter.maxStorageBufferBindingSize;
    wanted.maxTextureDimension2D = adapter.maxTextureDimension2D;
    wanted.minUniformBufferOffsetAlignment = adapter.minUniformBufferOffsetAlignment;
  };
  return {limits, {WGPUFeatureName_TimestampQuery}, true};
}

Device::Device(const DeviceOptions& options)
    : instance_(create_instance()), adapter_(request_adapter(instance_.get())) {
  WGPUAdapterInfo info{};
  wgpuAdapterGetInfo(adapter(), &info);
  name_ = text_of(info.device);
  driver_ = text_of(info.description);
  type_ = info.adapterType;
  backend_ = info.backendType;
  wgpuAdapterInfoFreeMembers(info);
  // Where no driver suits Dawn, it offers an adapter that accepts every call and draws nothing.
  if (backend_ == WGPUBackendType_Null)
    throw std::runtime_error("WebGPU has no adapter: Dawn can use none of this machine's drivers");

  WGPULimits best{};
  wgpuAdapterGetLimits(adapter(), &best);
  WGPULimits wanted = default_limits();
  if (options.limits) options.limits(wanted, best);
  std::vector<WGPUFeatureName> features = options.features;
  if (options.multi_draw)
    features.insert(features.end(), multi_draw_features.begin(), multi_draw_features.end());
  WGPUChainedStruct* extras = device_extras(features);
  std::erase_if(features, [&](auto feature) { return !wgpuAdapterHasFeature(adapter(), feature); });

  const auto on_error = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* self,
                           void*) {
    const auto& device = *static_cast<const Device*>(self);
    const std::lock_guard lock(device.mutex_);
    device.errors_.push_back(text_of(message));
  };
  const WGPUDeviceDescriptor descriptor{
      .nextInChain = extras,
      .requiredFeatureCount = features.size(),
      .requiredFeatures = features.data(),
      .requiredLimits = &wanted,
      .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = this}};
  Answer<WGPUDevice> answer;
  wgpuAdapterRequestDevice(adapter(), &descriptor,
                           {.mode = WGPUCallbackMode_AllowSpontaneous,
                            .callback = Answer<WGPUDevice>::take,
                            .userdata1 = &answer});
  device_ = answer.value("device");
  queue_ = own(wgpuDeviceGetQueue(handle()));
}

bool Device::has_multi_draw() const {
  const auto is_enabled = [&](auto feature) {
    return wgpuDeviceHasFeature(handle(), feature) != 0;
  };
  return backend_ == WGPUBackendType_Vulkan && !multi_draw_features.empty() &&
         std::ranges::all_of(multi_draw_features, is_enabled);
}

WGPULimits Device::limits() const {
  WGPULimits limits{};
  wgpuDeviceGetLimits(handle(), &limits);
  return limits;
}

void Device::check() const {
  const std::lock_guard lock(mutex_);
  const std::vector<std::string> errors = std::exchange(errors_, {});
  if (!errors.empty()) throw std::runtime_error("WebGPU reported: " + errors.front());
}

Owned<WGPUShaderModule> Device::shader(std::string_view wgsl) const {
  WGPUShaderSourceWGSL source{{.sType = WGPUSType_ShaderSourceWGSL}, view_of(wgsl)};
  const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain};
  auto module = own(wgpuDeviceCreateShaderModule(handle(), &descriptor));
  check();
  return module;
}

Owned<WGPUBuffer> Device::buffer(WGPUBufferUsage usage, std::uint64_t size,
                                 std::span<const std::byte> contents) const {
  const WGPUBufferDescriptor descriptor{.usage = usage | WGPUBufferUsage_CopyDst, .size = size};
  auto made = own(wgpuDeviceCreateBuffer(handle(), &descriptor));
  check();
  if (!contents.empty())
    wgpuQueueWriteBuffer(queue(), made.get(), 0, contents.data(), contents.size());
  return made;
}

Owned<WGPUCommandEncoder> Device::encoder() const {
  return own(wgpuDeviceCreateCommandEncoder(handle(), nullptr));
}

// wgpu-native aborts the process if it is given invalid commands.
void Device::submit(WGPUCommandEncoder encoder) const {
  const auto commands = own(wgpuCommandEncoderFinish(encoder, nullptr));
  check();
  WGPUCommandBuffer list = commands.get();
  wgpuQueueSubmit(queue(), 1, &list);
}

void Device::wait() const {
  finish_work(instance_.get(), *this);
  check();
}

std::vector<std::byte> Device::map(WGPUBuffer staging, std::uint64_t size) const {
  WGPUMapAsyncStatus status = WGPUMapAsyncStatus_Error;
  const auto on_mapped = [](WGPUMapAsyncStatus result, WGPUStringView, void* target, void*) {
    *static_cast<WGPUMapAsyncStatus*>(target) = result;
  };
  wgpuBufferMapAsync(
      staging, WGPUMapMode_Read, 0, size,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = &status});
  wait();
  if (status != WGPUMapAsyncStatus_Success) throw std::runtime_error("wgpuBufferMapAsync failed");
  const auto* bytes =
      static_cast<const std::byte*>(wgpuBufferGetConstMappedRange(staging, 0, size));
  return {bytes, bytes + size};
}

std::vector<std::byte> Device::read(WGPUBuffer source, std::uint64_t size) const {
  const auto staging = buffer(WGPUBufferUsage_MapRead, size);
  const auto commands = encoder();
  wgpuCommandEncoderCopyBufferToBuffer(commands.get(), source, 0, staging.get(), 0, size);
  submit(commands.get());
  return map(staging.get(), size);
}

std::vector<std::byte> Device::read(WGPUTexture source, std::uint32_t texel_bytes) const {
  const WGPUExtent3D extent{wgpuTextureGetWidth(source), wgpuTextureGetHeight(source), 1};
  const std::size_t row = std::size_t{extent.width} * texel_bytes;
  const std::size_t pitch = (row + 255) / 256 * 256;
  const auto staging = buffer(WGPUBufferUsage_MapRead, pitch * extent.height);
  const WGPUTexelCopyTextureInfo from{.texture = source, .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo to{{0, static_cast<std::uint32_t>(pitch), extent.height},
                                   staging.get()};
  const auto commands = encoder();
  wgpuCommandEncoderCopyTextureToBuffer(commands.get(), &from, &to, &extent);
  submit(commands.get());

  std::vector<std::byte> texels = map(staging.get(), pitch * extent.height);
  for (std::size_t y = 1; y < extent.height; ++y)
    std::memmove(&texels[y * row], &texels[y * pitch], row);
  texels.resize(row * extent.height);
  return texels;
}

}  // namespace ferry::tool::wgpu
