// How task and mesh shaders are rewritten for the batch route, and when they are not.
#include <ferry/plan/preview.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "shader/helpers.hpp"

namespace ferry::test::mesh_test {
namespace {

using testing::HasSubstr;

constexpr CompileOptions spirv_1_4{.target = "spirv1.4"};
constexpr Slot object_slot{0, 0};

const std::string object_source = "layout(binding = 0) uniform Object { vec4 value; } object;\n";
const std::string triangle_outputs =
    "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n";

Shader stage_of(Stage stage, const std::string& source, const CompileOptions& options = spirv_1_4) {
  return shader(stage, "#extension GL_EXT_mesh_shader : require\n" + object_source + source,
                options);
}

Shader reading_fragment() {
  return fragment(object_source +
                  "layout(location = 0) out vec4 colour; void main() { colour = object.value; }");
}

Result<Preview> preview_of(const std::vector<Shader>& stages, DrawnBy drawn_by = DrawnBy::ferry,
                           std::vector<BlockDeclaration> blocks = {}) {
  std::vector<ShaderCode> code;
  code.reserve(stages.size());
  for (const Shader& each : stages) code.emplace_back(each.words());
  blocks.insert(blocks.begin(), per_draw("object"));
  return preview(drawn_by, code, blocks);
}

TEST(MeshStages, AreValidWithDebugInformationAndOptimized) {
  const std::string shared = R"(
    layout(push_constant) uniform Pass { float scales[3]; } pass;
    layout(local_size_x_id = 0) in;
    struct Payload { uint count; vec4 sum; };
    taskPayloadSharedEXT Payload payload;
  )";
  const std::string task = shared + R"(
    void main() {
      payload = Payload(0, object.value * pass.scales[2]);
      if (atomicAdd(payload.count, 1) == 7) EmitMeshTasksEXT(0, 0, 0);
      EmitMeshTasksEXT(1, 1, 1);
    })";
  const std::string mesh = shared + triangle_outputs + R"(
    void main() {
      Payload whole = payload;
      SetMeshOutputsEXT(whole.count, 1);
      gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position = payload.sum + object.value;
    })";
  for (const CompileOptions& options :
       {CompileOptions{.debug = DebugInfo::non_semantic, .target = "spirv1.4"},
        CompileOptions{.target = "vulkan1.3", .optimize = true}}) {
    const Preview made =
        value_of(preview_of({stage_of(Stage::task, task, options),
                             stage_of(Stage::mesh, mesh, options), reading_fragment()},
                            DrawnBy::ferry, {per_frame("pass")}));
    EXPECT_EQ(made.routes[0].route, Route::batch) << made.routes[0].reason;
    for (const Words& words : made.stages) EXPECT_EQ(spirv_val(words), "");
  }
}

TEST(MeshStages, LeaveTheVerticesToOneInvocationUnlessAllKnowTheirCount) {
  // Only that choice compares two integers for equality in these shaders.
  const auto picks_one = [](const std::string& body) {
    const Shader mesh = stage_of(Stage::mesh, triangle_outputs + R"(
      layout(local_size_x = 4) in;
      layout(binding = 1) readonly buffer Counts { uint counts[]; };
      shared uint total;
      void main() { uint i = gl_LocalInvocationIndex; uint count = counts[gl_WorkGroupID.x];)" +
                                                  body + "}");
    constexpr std::uint32_t op_i_equal = 5 << 16 | 170;
    return std::ranges::count(value_of(preview_of({mesh, reading_fragment()})).stages[0],
                              op_i_equal) != 0;
  };
  EXPECT_FALSE(picks_one("SetMeshOutputsEXT(count, 1); for (; i < count; i += 4) total = i;"));
  EXPECT_FALSE(picks_one("if (count < 3) return; SetMeshOutputsEXT(count, 1);"));
  EXPECT_TRUE(picks_one("SetMeshOutputsEXT(total, 1);"));
  EXPECT_TRUE(picks_one("count -= i; SetMeshOutputsEXT(count, 1);"));
  EXPECT_TRUE(picks_one("if (i < 1) SetMeshOutputsEXT(count, 1);"));
  EXPECT_TRUE(
      picks_one("while (count < 3) { total = count; count += i; } SetMeshOutputsEXT(count, 1);"));
}

TEST(MeshStages, HaveAnObstacleWhereTheIndexMayNotFit) {
  const auto obstacle = [](const std::string& task, const std::string& mesh,
                           std::uint32_t locations = 16) {
    const std::array stages{stage_of(Stage::task, task + "EmitMeshTasksEXT(1, 1, 1); }"),
                            stage_of(Stage::mesh, mesh + "SetMeshOutputsEXT(0, 0); }"),
                            reading_fragment()};
    return batch_obstacle(stages, object_slot, locations).value_or("");
  };
  const std::string empty = "void main() {";
  const std::string wide = "layout(triangles, max_vertices = 256, max_primitives = 1) out;\n";
  const auto outputs = [](const std::string& count) {
    return "layout(location = 0) out vec4 values[][" + count +
           "]; void main() { values[0][0] = vec4(0);";
  };
  EXPECT_EQ(obstacle(empty, wide + outputs("7"), 8), "");
  EXPECT_THAT(obstacle(empty, wide + outputs("7"), 7),
              HasSubstr("between the mesh and the fragment stage"));
  EXPECT_THAT(obstacle(empty, wide + outputs("8")), HasSubstr("32768 bytes of outputs"));
  EXPECT_THAT(
      obstacle("shared uint big[8192]; void main() { big[0] = 1;", triangle_outputs + empty),
      HasSubstr("payload and shared memory"));
  EXPECT_THAT(obstacle("layout(constant_id = 0) const int count = 1; taskPayloadSharedEXT uint "
                       "sent[count]; void main() { sent[0] = 1;",
                       triangle_outputs + empty),
              HasSubstr("16384 bytes of its payload; give the constants"));
}

TEST(MeshStages, KnowTheSizeOfAPayloadWhoseConstantsWereGiven) {
  const std::string payload =
      "layout(constant_id = 0) const int count = 1; taskPayloadSharedEXT uint sent[2 * count];";
  const Shader task =
      stage_of(Stage::task, payload + "void main() { sent[0] = 1; EmitMeshTasksEXT(1, 1, 1); }");
  const Shader mesh = stage_of(
      Stage::mesh, payload + triangle_outputs + "void main() { SetMeshOutputsEXT(sent[0], 0); }");
  const Shader fragment = reading_fragment();
  for (const std::uint32_t count : {32U, 2048U}) {
    const std::vector code{ShaderCode(task.words()).specialized({{0, count}}),
                           ShaderCode(mesh.words()).specialized({{0, count}}),
                           ShaderCode(fragment.words())};
    const Preview made = value_of(preview(DrawnBy::ferry, code, {per_draw("object")}));
    EXPECT_EQ(made.routes[0].route == Route::batch, count == 32) << made.routes[0].reason;
  }
}

TEST(MeshStages, KeepAnUnreadPayloadOutOfBlocksOfSharedMemory) {
  const std::array stages{
      shader(Stage::task, R"(
    #extension GL_EXT_mesh_shader : require
    #extension GL_EXT_shared_memory_block : require
    shared Totals { uint total; };
    taskPayloadSharedEXT uint sent;
    void main() { sent = total; EmitMeshTasksEXT(1, 1, 1); })",
             spirv_1_4),
      stage_of(Stage::mesh, triangle_outputs + "void main() { SetMeshOutputsEXT(0, 0); }"),
      reading_fragment()};
  EXPECT_THAT(batch_obstacle(stages, object_slot, 16).value_or(""),
              HasSubstr("blocks of shared memory"));
}

TEST(MeshStages, DoNotMergeBesideAPushBlockThatFillsThePushConstants) {
  const Shader mesh = stage_of(Stage::mesh, triangle_outputs + R"(
    layout(push_constant) uniform Pass { uint counts[32]; } pass;
    void main() { SetMeshOutputsEXT(pass.counts[31], 1); })");
  const Preview made =
      value_of(preview_of({mesh, reading_fragment()}, DrawnBy::ferry, {per_frame("pass")}));
  EXPECT_NE(made.routes[0].route, Route::batch);
  EXPECT_THAT(made.routes[0].reason, HasSubstr("leaves no room in the device's 128 bytes"));
}

TEST(MeshStages, MustMakeAPipelineThatFerryCanDraw) {
  const Shader nv = shader(
      Stage::mesh, "#extension GL_NV_mesh_shader : require\n" + triangle_outputs + "void main() {}",
      spirv_1_4);
  EXPECT_THAT(error_of(preview_of({nv, reading_fragment()})), HasSubstr("need DrawnBy::host"));
  EXPECT_EQ(error_of(preview_of({nv, reading_fragment()}, DrawnBy::host)), "no error");
  EXPECT_THAT(
      error_of(preview_of({stage_of(Stage::task, "void main() { EmitMeshTasksEXT(1, 1, 1); }")})),
      HasSubstr("no mesh shader"));
  EXPECT_THAT(error_of(preview_of({stage_of(Stage::mesh, triangle_outputs + "void main() {}"),
                                   vertex("void main() {}")})),
              HasSubstr("only with a task and a fragment shader"));
}

}  // namespace
}  // namespace ferry::test::mesh_test
