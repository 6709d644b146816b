#pragma once

#include <ferry/shader/interface.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "wgsl/mentions.hpp"

namespace ferry::wgsl {

/// What ferry must know of the host's WGSL. It does not parse it: errors are WebGPU's to report.
class Source {
 public:
  struct EntryPoint {
    Stage stage;
    std::string name;
  };

  explicit Source(std::string_view wgsl);

  /// With blanks in place of all other functions, so that no line moves; and without a byte-order
  /// mark, which editors add and WGSL does not allow.
  [[nodiscard]] std::string text_with_only(const Mentions::Names& functions) const;
  [[nodiscard]] bool defines(std::string_view function) const {
    return functions_.contains(function);
  }
  [[nodiscard]] const std::vector<EntryPoint>& entry_points() const { return entry_points_; }
  /// In `function`, and in all that it calls. It counts as called itself.
  [[nodiscard]] Mentions reachable_from(std::string_view function) const;
  /// Whether a directive sets the severity of derivative_uniformity.
  [[nodiscard]] bool sets_uniformity_rule() const { return sets_uniformity_rule_; }

 private:
  struct Function {
    /// In the text, with its attributes.
    std::size_t begin = 0;
    std::size_t end = 0;
    Mentions mentions;
  };

  std::string text_;
  std::vector<EntryPoint> entry_points_;
  std::map<std::string, Function, std::less<>> functions_;
  bool sets_uniformity_rule_ = false;
};

}  // namespace ferry::wgsl
