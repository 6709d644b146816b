// Handles, and the lives of the objects behind them.
#pragma once

#include <bit>
#include <deque>
#include <memory>
#include <unordered_map>

#include "fake/execution.hpp"
#include "fake/violation.hpp"

namespace ferry::test::fake {

/// Whatever refers to an object shares it, and so can tell that it was destroyed.
struct Object {
  virtual ~Object() = default;

  Id id = 0;
  std::uint64_t handle = 0;
  std::string_view kind;
  VkObjectType type = VK_OBJECT_TYPE_UNKNOWN;
  std::string name;
  bool alive = true;
  /// Made by one of the Driver's own functions, and not through Vulkan.
  bool of_the_test = false;
  /// How many command buffers in each state use it.
  int recording = 0;
  int pending = 0;
};

class Registry {
 public:
  template <class T>
  std::shared_ptr<T> create() {
    auto object = std::make_shared<T>();
    object->type = T::object_type;
    add(object, T::kind_name);
    return object;
  }

  /// The live T that has this handle; a violation if there is none.
  template <class T, class Handle>
  [[nodiscard]] std::shared_ptr<T> get(Handle handle) const {
    auto object = std::dynamic_pointer_cast<T>(find(std::bit_cast<std::uint64_t>(handle)));
    require(object != nullptr, "the {} is null, destroyed or another device's", T::kind_name);
    return object;
  }

  /// Null if no live object has this handle.
  [[nodiscard]] std::shared_ptr<Object> find(std::uint64_t handle) const;
  /// A violation if a pending command buffer uses it.
  void destroy(Object& object);
  [[nodiscard]] std::vector<Object*> created_through_vulkan() const;

 private:
  void add(const std::shared_ptr<Object>& object, std::string_view kind);

  std::unordered_map<std::uint64_t, std::shared_ptr<Object>> live_;
  /// Handles are the addresses of these, so that no two drivers have the same.
  std::deque<char> cells_;
  std::map<std::string_view, std::vector<std::uint64_t>> freed_;
  Id last_id_ = 0;
};

template <class Handle>
Handle handle_of(const Object& object) {
  return std::bit_cast<Handle>(object.handle);
}

inline Id id_of(const Object* object) { return object != nullptr ? object->id : 0; }

}  // namespace ferry::test::fake
