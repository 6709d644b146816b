#include <ferry/webgpu/program.hpp>

#include "webgpu/family.hpp"

namespace ferry::webgpu {

WGPUPipelineLayout Program::layout() const { return family_->members[index_].layout.get(); }

const std::string& Program::wgsl() const { return family_->members[index_].wgsl; }

const char* Program::entry_point(Stage stage) const {
  const auto& entries = family_->members[index_].entry_points;
  const auto found = std::ranges::find(entries, stage, &wgsl::Source::EntryPoint::stage);
  return found == entries.end() ? nullptr : found->name.c_str();
}

std::span<const BlockRoute> Program::routes() const { return family_->routes; }

}  // namespace ferry::webgpu
