#pragma once

#include <ferry/error.hpp>

#include <atomic>
#include <cstdint>
#include <memory>

namespace ferry::vk {

class Family;
struct MaterialVersion;

/// One version of a material as the other families of its lineage read it. Each is made when it is
/// first drawn. Threads find them without a lock.
class Conversions {
 public:
  Conversions();
  ~Conversions();

  /// Null if there is none yet. It lives as long as the caller holds the family of `generation`.
  [[nodiscard]] const MaterialVersion* find(std::uint64_t generation) const {
    for (const Node* node = first_.load(std::memory_order_acquire); node != nullptr;
         node = node->next.get()) {
      if (node->generation.load(std::memory_order_acquire) == generation)
        return node->version.get();
    }
    return nullptr;
  }
  /// The same, but converts `original` if there is none.
  Result<const MaterialVersion*> find_or_make(const MaterialVersion& original,
                                              const Family& family);

 private:
  /// Nodes are never unlinked. One whose family nobody holds can't be asked for, and is used again.
  struct Node {
    std::atomic<std::uint64_t> generation = 0;
    std::unique_ptr<const MaterialVersion> version;
    std::unique_ptr<Node> next;
  };

  std::atomic<Node*> first_ = nullptr;
};

}  // namespace ferry::vk
