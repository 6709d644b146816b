// Shows what a Vulkan driver would get for a program, without having a device. It is for tools.
#pragma once

#include <ferry/plan/declaration.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/shader/record_layout.hpp>
#include <ferry/shader/shader.hpp>

#include <optional>
#include <vector>

namespace ferry {

struct PreviewOptions {
  /// Those of a device are in its context's limits(). It is taken to have coherent memory, and no
  /// known fault.
  Limits limits = {};
  bool descriptor_indexing = true;
  Language stripped_language = Language::detect;
  /// With these, the program joins a layout that is made of them and of the declarations, as
  /// vk::Context::layout() does. Without, it stands alone, as from vk::Context::program().
  std::optional<std::vector<ShaderCode>> layout_shaders = {};
  /// That layout's vk::LayoutInfo::resources.
  std::vector<SlotDeclaration> layout_resources = {};
};

struct Preview {
  /// The words of each stage, in the order given.
  std::vector<std::vector<std::uint32_t>> stages;
  std::vector<BlockRoute> routes;
  /// The program reads these two only where its routes say batch.
  std::optional<RecordLayout> record;
  std::optional<MaterialTableLayout> materials;
};

/// Fails as vk::Context::program() does.
Result<Preview> preview(DrawnBy drawn_by, const std::vector<ShaderCode>& stages,
                        const std::vector<BlockDeclaration>& blocks,
                        const PreviewOptions& options = {});

}  // namespace ferry
