#include <ferry/plan/preview.hpp>

#include "plan/spirv_layout.hpp"

namespace ferry {

Result<Preview> preview(DrawnBy drawn_by, const std::vector<ShaderCode>& stages,
                        const std::vector<BlockDeclaration>& blocks,
                        const PreviewOptions& options) {
  SpirvTarget target{.limits = options.limits, .stripped_language = options.stripped_language};
  if (!options.descriptor_indexing) target.bindless_obstacle = "descriptor indexing is not enabled";
  // No shader depends on the array's length.
  target.find_array_length = [](const Interface&, const TextureArray&) { return UINT32_MAX; };
  auto source = SpirvSource::read(drawn_by, stages, options.stripped_language);
  if (!source) return source.error();
  const std::vector<BlockDeclaration> declared = own(blocks);
  ProgramLayout layout;
  SpirvLayout planner(layout, std::move(target), declared);
  const auto build = [&]() -> Result<SpirvProgram> {
    if (options.layout_shaders) {
      const auto planned = planner.plan_open(
          {options.layout_resources, *options.layout_shaders, source->declared.stages});
      return planned ? planner.admit(*source) : planned.error();
    }
    auto family = planner.plan_family({*source}, nullptr);
    if (!family) return family.error();
    return std::move(family->front());
  };
  auto program = build();
  if (!program) return program.error();
  Preview shown{{}, std::move(program->routes), {}, layout.material_layout};
  if (layout.record) shown.record = layout.record_for(program->use);
  for (StageCode& stage : program->stages) shown.stages.push_back(std::move(stage.words));
  return shown;
}

}  // namespace ferry
