#pragma once

#include <unordered_map>

#include "webgpu/group_contents.hpp"

namespace ferry::webgpu {

/// One workspace's bind groups of one shape, by what they hold.
///
/// A loop that repeats from frame to frame asks for the same places, so it makes no new group. One
/// that a frame did not ask for goes with that frame, and with it ferry's references to its
/// objects.
class GroupCache {
 public:
  GroupCache(const Family& family, const GroupShape& shape) : family_(family), shape_(shape) {}

  /// Counts a new one in `made`.
  WGPUBindGroup find(const GroupContents& contents, std::uint64_t& made) {
    if (last_ == nullptr || last_->first != contents.entries) {
      const auto [place, is_new] = groups_.try_emplace(contents.entries);
      if (is_new) {
        place->second.handle = contents.create(family_, shape_);
        ++made;
      }
      place->second.is_used = true;
      last_ = &*place;
    }
    return last_->second.handle.get();
  }

  /// At the end of a frame.
  void drop_unused() {
    std::erase_if(groups_, [](auto& each) { return !each.second.is_used; });
    for (auto& [entries, group] : groups_) group.is_used = false;
    last_ = nullptr;
  }

 private:
  struct Group {
    Ref<WGPUBindGroup> handle;
    bool is_used = false;
  };

  struct Hash {
    std::size_t operator()(const std::vector<Bound>& entries) const {
      std::uint64_t hash = 0;
      for (const Bound& each : entries) {
        for (const std::uint64_t part : {each.page, each.offset, each.size, address(each.buffer),
                                         address(each.view), address(each.sampler)})
          hash = (hash ^ part) * 0x9e3779b97f4a7c15;
      }
      return static_cast<std::size_t>(hash ^ hash >> 32);
    }
    template <class Handle>
    static std::uint64_t address(const Ref<Handle>& object) {
      return reinterpret_cast<std::uintptr_t>(object.get());
    }
  };

  using Groups = std::unordered_map<std::vector<Bound>, Group, Hash>;

  const Family& family_;
  const GroupShape& shape_;
  Groups groups_;
  /// Spares most draws the hash.
  const Groups::value_type* last_ = nullptr;
};

}  // namespace ferry::webgpu
