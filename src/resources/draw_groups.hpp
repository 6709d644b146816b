// The order in which an order-free list has its draws on the GPU.
#pragma once

#include <ferry/mesh.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "resources/change_list.hpp"
#include "resources/numbering.hpp"

namespace ferry {

/// Keeps the members of each of many owners in consecutive slots of one array.
///
/// An owner's range has room for a power of two, and moves when it overflows or is three quarters
/// empty. The last member takes the slot of one that leaves. So an edit moves a few members on
/// average, however many there are.
class SlotRanges {
 public:
  /// Gives `member` to `owner`, or to none for no_id. Between two calls of settle(), a member may
  /// be given only one new owner.
  void assign(std::uint32_t member, std::uint32_t owner);
  /// Finds slots for those that have new owners, all at once, so that no range moves twice.
  void settle();

  [[nodiscard]] std::uint32_t owner_of(std::uint32_t member) const {
    return member < homes_.size() ? homes_[member].owner : no_id;
  }

  /// These four require that it has settled.
  [[nodiscard]] std::uint32_t slot_of(std::uint32_t member) const { return homes_[member].slot; }
  [[nodiscard]] std::uint32_t first_slot(std::uint32_t owner) const { return ranges_[owner].first; }
  [[nodiscard]] std::span<const std::uint32_t> members(std::uint32_t owner) const {
    return std::span(slots_).subspan(ranges_[owner].first, ranges_[owner].size);
  }
  [[nodiscard]] std::uint32_t extent() const { return static_cast<std::uint32_t>(slots_.size()); }

  /// The members that were assigned or moved, some of which may have no owner by now; and the
  /// owners that gained or lost some. The caller clears both.
  ChangeList outdated;
  ChangeList resized;

 private:
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
    /// The members that wait for settle().
    std::uint32_t arriving = 0;
  };
  struct Home {
    std::uint32_t owner = no_id;
    std::uint32_t slot = no_id;
  };

  void put(std::uint32_t member, std::uint32_t slot);
  void move(Range& range, std::uint32_t capacity);

  std::vector<Range> ranges_;
  std::vector<Home> homes_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> arriving_;
  /// The first slots of the free ranges, by the logarithm of their capacity.
  std::array<std::vector<std::uint32_t>, 32> free_;
};

/// Sorts a list's draws into groups, each of which one indirect call can draw, and a group's draws
/// into commands, each of which is the instances of one mesh. All groups share one array of
/// commands and one of instances.
class DrawGroups {
 public:
  /// What the draws of a group have in common, in the order in which groups are sorted.
  struct Key {
    std::uint32_t pipeline;
    std::uint32_t geometry;
    /// It is equal for materials that bind alike.
    std::uint64_t bindings;
    /// Of the table.
    std::uint32_t window;
    Mesh::Source source;

    friend bool operator<(const Key& first, const Key& second) {
      const auto all = [](const Key& key) {
        return std::tie(key.pipeline, key.geometry, key.bindings, key.window, key.source);
      };
      return all(first) < all(second);
    }
  };

  /// Unless `is_instanced`, each draw has a command to itself.
  explicit DrawGroups(bool instanced) : is_instanced(instanced) {}

  /// Between two calls of settle(), each place may be given to one of these, once.
  void put(std::uint32_t place, const Key& key, const Mesh& mesh);
  void erase(std::uint32_t place);
  /// Gives all draws and commands their slots, and drops the groups that are empty.
  void settle();

  /// The number of each group, in the order of drawing.
  [[nodiscard]] const std::map<Key, std::uint32_t>& all() const { return groups_.all(); }
  [[nodiscard]] std::uint32_t draw_count(std::uint32_t group) const { return draw_counts_[group]; }

  const bool is_instanced;
  /// The commands of each group, and the places of each command's draws.
  SlotRanges commands;
  SlotRanges instances;

 private:
  struct CommandKey {
    std::uint32_t group;
    Mesh mesh;

    friend bool operator==(const CommandKey&, const CommandKey&) = default;
  };
  struct CommandHash {
    std::size_t operator()(const CommandKey& key) const {
      return hash_of_words({key.group, key.mesh.count, key.mesh.first,
                            static_cast<std::uint32_t>(key.mesh.vertex_offset)});
    }
  };

  void uncount(std::uint32_t place);

  Numbering<std::map<Key, std::uint32_t>> groups_;
  /// If it is not instanced, a command has the number of its draw's place instead.
  Numbering<std::unordered_map<CommandKey, std::uint32_t, CommandHash>> command_keys_;
  std::vector<std::uint32_t> draw_counts_;
};

}  // namespace ferry
