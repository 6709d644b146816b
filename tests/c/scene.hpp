// The program that most tests of the C API draw with on Vulkan.
#pragma once

#include "c/vulkan_rig.hpp"

namespace ferry::test {

/// The shader has these members in the other order, and with padding.
struct CObject {
  std::array<float, 3> tint;
  std::int32_t row;
};

inline const Probe c_probe{
    R"(layout(set = 0, binding = 0) uniform Camera { float time; float zoom; } camera;
struct Layer { mat2 turn; float scale; };
layout(set = 1, binding = 0) uniform Surface { float gloss; Layer layers[2]; } surface;
layout(set = 2, binding = 0) uniform Object { int row; vec3 tint; } object;
)",
    "object.row",
    {"vec4(object.tint, camera.time + camera.zoom)",
     "vec4(surface.gloss, surface.layers[1].scale, surface.layers[1].turn[1])"}};

class CScene : public testing::Test, public CRig {
 protected:
  /// Only the object has a type. The gloss starts at 7.
  [[nodiscard]] std::vector<FerryBlock> blocks(FerryRoute route = FERRY_ROUTE_AUTO) const {
    return {{.name = "camera", .frequency = FERRY_PER_FRAME},
            {.name = "surface",
             .frequency = FERRY_PER_MATERIAL,
             .defaults = &gloss_,
             .default_count = 1},
            {.name = "object", .frequency = FERRY_PER_DRAW, .type = type_.get(), .route = route}};
  }
  [[nodiscard]] CPipeline usual_pipeline(FerryRoute route = FERRY_ROUTE_AUTO) const {
    return pipeline(program(CStages(c_probe).info(blocks(route))));
  }

  static void set_time(FerryRecorder* pass, float time) {
    ferry_set(pass, path("camera.time"), FERRY_F32, &time, 1);
  }
  static void set_gloss(const CHandle<FerryMaterial>& material, float gloss) {
    c_call(ferry_material_set, material.get(), path("surface.gloss"), FERRY_F32, &gloss, 1U);
  }
  static void draw(FerryRecorder* pass, const FerryMaterial* material, const CHandle<FerryId>& id,
                   const CObject& object) {
    ferry_draw(pass, c_triangle, material, id.get(), &object, sizeof object);
  }
  static FerryRow insert(const CHandle<FerryTable>& table, const CObject& object) {
    FerryRow row{};
    c_call(ferry_table_insert, table.get(), &row);
    c_call(ferry_table_set, table.get(), row, path("object"), FERRY_BYTES, &object, sizeof object);
    return row;
  }

 private:
  static constexpr float first_gloss = 7;
  FerryDefault gloss_{"surface.gloss", FERRY_F32, &first_gloss, 1};
  CHandle<FerryType> type_ = c_struct(
      "Object", {{"tint", "vec3", offsetof(CObject, tint)}, {"row", "int", FERRY_NEXT_OFFSET}});
};

}  // namespace ferry::test
