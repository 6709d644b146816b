#include "bench/c_scene.hpp"

#include <ferry/plan/route.hpp>

namespace ferry::tool::bench {
namespace {

/// The benchmark's structs have no padding, so each member follows the one before it.
FerryMember c_member(const char* name, const char* spelling) {
  return {name, spelling, FERRY_NEXT_OFFSET};
}

}  // namespace

CBlocks::CBlocks(const Workload& workload) {
  const FerryMember view = c_member("view_projection", "mat4");
  if (workload.kind == Kind::lit) {
    static_assert(light_count == 4);
    add("lighting", FERRY_PER_FRAME, "Lighting",
        {view, c_member("positions", "vec4[4]"), c_member("colors", "vec4[4]")});
  } else {
    add("camera", FERRY_PER_FRAME, "Camera", {view});
  }
  add("object", FERRY_PER_DRAW, "Object", {c_member("model", "mat4"), c_member("color", "vec4")});
  if (workload.kind == Kind::lit) {
    add("paint", FERRY_PER_MATERIAL, "Paint",
        {c_member("base", "vec4"), c_member("emissive", "vec4"), c_member("specular", "vec4"),
         c_member("sheen", "vec4"), c_member("uv_transform", "vec4"),
         c_member("roughness", "float"), c_member("metallic", "float"),
         c_member("occlusion", "float"), c_member("texture_share", "float")});
  } else if (workload.kind == Kind::textured) {
    add("surface", FERRY_PER_MATERIAL, "Surface", {c_member("layers", "vec4[4]")});
  } else if (workload.kind == Kind::skinned) {
    add("joints", FERRY_PER_DRAW, c_create(ferry_type_destroy, ferry_type_create, "mat4[]"));
  }
}

void CBlocks::add(const char* name, FerryFrequency frequency, const char* type_name,
                  const std::vector<FerryMember>& members) {
  add(name, frequency,
      c_create(ferry_type_destroy, ferry_type_create_struct, type_name, members.data(),
               members.size(), 0U));
}

void CBlocks::add(const char* name, FerryFrequency frequency, CHandle<FerryType> type) {
  types_.push_back(std::move(type));
  blocks_.push_back({.name = name, .frequency = frequency, .type = types_.back().get()});
}

std::string c_chosen_route(const FerryProgram* program) {
  std::size_t count = 0;
  const FerryBlockInfo* blocks = ferry_layout_blocks(ferry_program_layout(program), &count);
  std::string routes;
  for (const FerryBlockInfo& block : std::span(blocks, count).subspan(1))
    routes.append(routes.empty() ? "" : "+").append(to_string(static_cast<Route>(block.route)));
  return routes;
}

}  // namespace ferry::tool::bench
