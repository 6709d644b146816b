#include "vulkan/set_state.hpp"

#include <algorithm>

namespace ferry::vk {

SetState::SetState(const Family& family, std::uint32_t number, Supply& supply)
    : bind_sets_(family.layout->device().vkCmdBindDescriptorSets),
      pipeline_layout_(family.layout->handle()),
      number_(number),
      family_(family),
      layout_(*family.layout->sets()[number]),
      pushed_(layout_.shape().is_pushed()),
      ring_(layout_, supply),
      contents_(layout_),
      given_(layout_.shape().descriptor_count) {}

void SetState::clear() {
  contents_.clear();
  std::ranges::fill(given_, Descriptor{});
  chosen_with_.reset();
  outdate();
}

void SetState::forget_binding(VkPipelineBindPoint bind_point) {
  bind_point_ = bind_point;
  bound_ = false;
  lasting_ = VK_NULL_HANDLE;
}

bool SetState::give(std::uint32_t descriptor, const Descriptor& object) {
  if (same_handles(given_[descriptor], object)) return false;
  given_[descriptor] = object;
  chosen_with_.reset();
  return true;
}

Result<void> SetState::choose_objects(const Family::SetUse& use, const MaterialVersion* material,
                                      std::span<const ResourceElement> overridden) {
  if (const std::uint64_t id = material != nullptr ? material->id : 0;
      chosen_with_ != id || !overridden.empty()) {
    chosen_ = given_;
    for (std::size_t i = 0; material != nullptr && i < material->objects.size(); ++i) {
      const MaterialVersion::Object& object = material->objects[i];
      const auto& location = family_.host_locations[object.resource];
      if (location && location->set == number_ &&
          std::ranges::count(overridden, ResourceElement{object.resource, object.element}) == 0)
        chosen_[location->first + object.element] = object.descriptor;
    }
    for (const SetBinding& binding : layout_.shape().bindings) {
      for (std::uint32_t i = 0;
           binding.filler == Filler::host && i < binding.layout.descriptorCount; ++i) {
        if (contents_.put(binding.first + i, chosen_[binding.first + i])) outdate();
      }
    }
    chosen_with_ = overridden.empty() ? std::optional(id) : std::nullopt;
    complete_for_ = nullptr;
  }
  if (complete_for_ == &use) return {};

  for (const std::uint32_t index : use.host_resources) {
    const Resource& resource = family_.schema.resources()[index];
    for (std::uint32_t element = 0; element < resource.count; ++element) {
      if (!chosen_[family_.host_locations[index]->first + element].given)
        return never_bound(resource, element);
    }
  }
  complete_for_ = &use;
  return {};
}

Result<void> SetState::bind(CommandWriter& writer, PageChain& pages) {
  if (bound_) return {};
  if (pushed_) {
    push(contents_.writes(VK_NULL_HANDLE), writer);
  } else {
    if (set_ == VK_NULL_HANDLE) {
      if (auto filled = fill_unset_blocks(pages); !filled) return filled;
      set_ = ring_.reuse(contents_.descriptors());
    }
    if (set_ == VK_NULL_HANDLE) {
      const auto written = ring_.write(contents_);
      if (!written) return written.error();
      set_ = *written;
      ++writer.counts.set_writes;
    }
    record_bind(set_, contents_.dynamic_offsets(), writer);
  }
  bound_ = true;
  lasting_ = VK_NULL_HANDLE;
  return {};
}

// What this frame has used is not recycled or destroyed before it ends, so equal handles are the
// same set, or the same textures.
void SetState::bind(const MaterialVersion::SetView& own, CommandWriter& writer) {
  if (has_lasting() && own.binds_like({lasting_, lasting_offsets_, lasting_objects_})) return;
  lasting_ = own.handle;
  lasting_offsets_.assign(own.dynamic_offsets.begin(), own.dynamic_offsets.end());
  lasting_objects_.assign(own.objects.begin(), own.objects.end());
  bound_ = false;
  record_bind(lasting_, lasting_offsets_, writer);
}

// The program does not read these blocks, but a dynamic offset must still be in range, and a
// lasting set must not keep pointing at a page that is gone.
Result<void> SetState::fill_unset_blocks(PageChain& pages) {
  for (const SetBinding& binding : layout_.shape().bindings) {
    if (binding.filler != Filler::ferry || binding.is_inline() || contents_[binding.first].given)
      continue;
    const auto place = pages.allocate(binding.least_range, layout_.device().buffer_alignment());
    if (!place) return place.error();
    point(*layout_.shape().locate(number_, binding.layout.binding), *place);
  }
  return {};
}

void SetState::push(std::span<const VkWriteDescriptorSet> writes, CommandWriter& writer) {
  layout_.device().vkCmdPushDescriptorSetKHR(writer.flushed(), bind_point_, pipeline_layout_,
                                             number_, static_cast<std::uint32_t>(writes.size()),
                                             writes.data());
  ++writer.counts.set_binds;
}

// The other descriptors of a pushed set stay as they were.
void SetState::push_one(const Location& location, CommandWriter& writer) {
  const SetBinding& binding =
      *std::ranges::find(layout_.shape().bindings, location.first, &SetBinding::first);
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstBinding = binding.layout.binding,
                                   .descriptorCount = 1,
                                   .descriptorType = binding.layout.descriptorType,
                                   .pBufferInfo = &contents_[location.first].buffer};
  push({&write, 1}, writer);
}

}  // namespace ferry::vk
