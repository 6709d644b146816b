#pragma once

#include <functional>
#include <optional>
#include <string>

namespace ferry::tool::shader {

/// What `work` returns when it runs in a child process; nothing if it crashes, throws, or uses more
/// than `seconds` of the CPU. It must use nothing that another thread uses, but for the heap.
[[nodiscard]] std::optional<std::string> isolate(const std::function<std::string()>& work,
                                                 unsigned seconds);

}  // namespace ferry::tool::shader
