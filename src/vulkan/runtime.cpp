#include "vulkan/runtime.hpp"

namespace ferry::vk {

Runtime::Tenant::Tenant(Runtime& runtime)
    : workspace(*runtime.heap_, runtime.options_,
                [this, &runtime] { runtime.release_spare(&workspace); }),
      recording(*runtime.device_, workspace) {}

std::shared_ptr<Runtime> Runtime::create(const Device& device, const Options& options,
                                         RouteRules rules) {
  auto runtime = std::make_shared<Runtime>(device, options, std::move(rules));
  // Materials keep the store alive, and may outlive the runtime.
  runtime->store_->on_shortage([weak = std::weak_ptr(runtime)] {
    if (const auto alive = weak.lock()) alive->release_spare(nullptr);
  });
  return runtime;
}

Runtime::Runtime(const Device& device, const Options& options, RouteRules rules)
    : device_(std::make_shared<Device>(device)),
      options_(options.memory),
      rules_(std::move(rules)),
      stripped_language_(options.stripped_language),
      log_(options.log),
      heap_(std::make_shared<Heap>(device_, options)),
      store_(std::make_shared<LastingStore>(heap_, options_)),
      leases_(options_.idle_frames) {}

Statistics Runtime::statistics() {
  Statistics statistics;
  heap_->report(statistics);
  statistics.material_set_writes = store_->set_writes();
  const std::lock_guard lock(mutex_);
  statistics.recorded = recorded_;
  return statistics;
}

Result<void> Runtime::begin_frame(FrameNumber number, FrameNumber last_finished) {
  const std::lock_guard lock(mutex_);
  if (auto begun = leases_.begin_frame(number, last_finished); !begun) return begun;
  abandoned_.erase(abandoned_.begin(), abandoned_.upper_bound(leases_.finished()));
  store_->begin_frame(number, leases_.finished(), leases_.tick());
  store_->trim(leases_.cutoff());
  return {};
}

Result<void> Runtime::abandon(FrameNumber frame) {
  const std::lock_guard lock(mutex_);
  if (auto abandoned = leases_.abandon(frame); !abandoned) return abandoned;
  store_->abandon_frame();
  abandoned_[frame] = store_->abandoned_frames();
  return {};
}

Result<void> Runtime::check_open(FrameNumber frame) {
  if (auto present = device_->loss->check(); !present) return present;
  const std::lock_guard lock(mutex_);
  return leases_.check_unfinished(frame);
}

bool Runtime::is_over(FrameNumber frame, std::uint64_t abandoned_before) {
  const std::lock_guard lock(mutex_);
  const auto abandoned = abandoned_.find(frame);
  return frame <= leases_.finished() ||
         (abandoned != abandoned_.end() && abandoned->second > abandoned_before);
}

Result<Recording*> Runtime::lease(FrameNumber frame) {
  if (auto present = device_->loss->check(); !present) return present.error();
  const std::lock_guard lock(mutex_);
  const auto tenant = leases_.lease(frame, *this);
  if (!tenant) return tenant.error();
  return &(*tenant)->recording;
}

Result<void> Runtime::give_back(Recording& recording, const RecordCounts& counts) {
  const std::lock_guard lock(mutex_);
  auto returned = leases_.give_back(recording.workspace());
  if (returned) returned = device_->loss->check();
  if (returned) recorded_ += counts;
  return returned;
}

void Runtime::release_spare(const Workspace* asking) {
  const std::lock_guard lock(mutex_);
  leases_.release_spare(asking);
  store_->trim(leases_.tick() + 1);
}

}  // namespace ferry::vk
