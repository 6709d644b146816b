#pragma once

#include <ferry/shader/interface.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::wgsl {

/// The names that some functions mention. A local that shadows a name counts as a mention, so it
/// may say too much, but never too little.
struct Mentions {
  std::set<std::string, std::less<>> words;
  /// Those of them that are called.
  std::set<std::string, std::less<>> calls;
};

/// What ferry must know of the host's WGSL. It does not parse it: errors are WebGPU's to report.
class Source {
 public:
  struct EntryPoint {
    Stage stage;
    std::string name;
  };

  explicit Source(std::string_view wgsl);

  /// Without a byte-order mark, which editors add and WGSL does not allow.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<EntryPoint>& entry_points() const { return entry_points_; }
  /// In `function`, and in all that it calls.
  [[nodiscard]] Mentions reachable_from(std::string_view function) const;
  /// Whether a directive sets the severity of derivative_uniformity.
  [[nodiscard]] bool sets_uniformity_rule() const { return sets_uniformity_rule_; }

 private:
  std::string text_;
  std::vector<EntryPoint> entry_points_;
  std::map<std::string, Mentions, std::less<>> functions_;
  bool sets_uniformity_rule_ = false;
};

}  // namespace ferry::wgsl
