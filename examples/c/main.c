/* Draws a board of 64 tiles with two materials through the C API, and saves the picture.
 * Everything that concerns ferry is in this file; host.h stands in for your renderer. */
#include <vulkan/vulkan.h>

#include <ferry/ferry.h>

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "../host/host.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TILES_ACROSS 8

static const uint32_t vertex_words[] = {
#include "tile_vert.inc"
};
static const uint32_t fragment_words[] = {
#include "tile_frag.inc"
};

/* It has no padding, although the shader's block does. */
typedef struct Object {
  float size;
  float centre[2];
} Object;

static FerryError error;

static void require(bool succeeded) {
  if (succeeded) return;
  fprintf(stderr, "%s: %s\n", ferry_result_name(error.code), error.message);
  exit(1);
}

static FerryProgram* create_program(const FerryContext* context) {
  const FerryMember members[] = {
      {.name = "size", .spelling = "float", .offset = offsetof(Object, size)},
      {.name = "centre", .spelling = "vec2", .offset = offsetof(Object, centre)}};
  FerryType* type = ferry_type_create_struct("Object", members, 2, sizeof(Object), &error);
  require(type != NULL);

  /* The two blocks without a type take their members from the shaders. */
  const FerryBlock blocks[] = {{.name = "camera", .frequency = FERRY_PER_FRAME},
                               {.name = "surface", .frequency = FERRY_PER_MATERIAL},
                               {.name = "object", .frequency = FERRY_PER_DRAW, .type = type}};
  const FerryVkShader stages[] = {{.words = vertex_words, .word_count = COUNT(vertex_words)},
                                  {.words = fragment_words, .word_count = COUNT(fragment_words)}};
  const FerryVkLayoutInfo info = {
      .blocks = blocks, .block_count = 3, .shaders = stages, .shader_count = 2};
  FerryProgram* program = ferry_vk_program_create(context, FERRY_DRAWN_BY_FERRY, &info, &error);
  require(program != NULL);
  ferry_type_destroy(type);
  return program;
}

static FerryMaterial* create_material(const FerryLayout* layout, const float tint[3], float glow) {
  FerryMaterial* material = ferry_material_create(layout, &error);
  require(material != NULL);
  const FerryAddress tint_path = {.path = "surface.tint"};
  const FerryAddress glow_path = {.path = "surface.glow"};
  require(ferry_material_set(material, tint_path, FERRY_F32, tint, 3, &error) == FERRY_SUCCESS);
  require(ferry_material_set(material, glow_path, FERRY_F32, &glow, 1, &error) == FERRY_SUCCESS);
  return material;
}

int main(int argc, char** argv) {
  struct Host host;
  host_create(&host, &(struct HostOptions){.side = 256});
  const FerryVkContextInfo device = {.instance = host.instance,
                                     .physical_device = host.gpu,
                                     .device = host.device,
                                     .get_instance_proc_addr = vkGetInstanceProcAddr};
  FerryContext* context = ferry_vk_context_create(&device, &error);
  require(context != NULL);

  FerryProgram* program = create_program(context);
  const FerryLayout* layout = ferry_program_layout(program);
  FerryMaterial* materials[] = {create_material(layout, (const float[]){0.8F, 0.4F, 0}, 0.2F),
                                create_material(layout, (const float[]){0, 0.2F, 0.6F}, 0)};
  FerryId* object_id = ferry_id_create(layout, "object", &error);
  require(object_id != NULL);

  /* Your own create info; ferry fills in the stages and the layout. */
  const VkGraphicsPipelineCreateInfo pipeline_info = host_pipeline_info(&host);
  VkPipeline pipeline = VK_NULL_HANDLE;
  require(ferry_vk_create_graphics_pipeline(program, &pipeline_info, NULL, &pipeline, &error) ==
          FERRY_SUCCESS);

  VkCommandBuffer commands = host_begin_pass(&host);
  FerryFrame* frame = ferry_frame_begin(context, 0, -1, &error); /* no frame has finished */
  require(frame != NULL);
  FerryRecorder* pass = ferry_vk_record(frame, commands, &error);
  require(pass != NULL);

  const float across = TILES_ACROSS;
  const FerryMesh quad = {.count = 4, .source = FERRY_VERTICES};
  ferry_vk_use(pass, program, pipeline);
  ferry_set(pass, (FerryAddress){.path = "camera.tiles_across"}, FERRY_F32, &across, 1);
  ferry_begin_batch(pass, FERRY_ORDER_AS_GIVEN);
  for (int y = 0; y < TILES_ACROSS; ++y) {
    for (int x = 0; x < TILES_ACROSS; ++x) {
      const Object object = {1 - (float)y / 10, {(float)x + 0.5F, (float)y + 0.5F}};
      ferry_draw(pass, quad, materials[(x + y) % 2], object_id, &object, sizeof object);
    }
  }
  ferry_end_batch(pass);
  FerryCounts counts;
  require(ferry_finish(pass, &counts, &error) == FERRY_SUCCESS); /* then your own submit */

  printf("%d draws in %d call\n", (int)counts.draws, (int)counts.draw_calls);
  host_submit(&host);
  const bool saved = host_save(&host, argc > 1 ? argv[1] : "tiles.ppm");

  ferry_recorder_destroy(pass);
  ferry_frame_destroy(frame);
  vkDestroyPipeline(host.device, pipeline, NULL);
  ferry_id_destroy(object_id);
  ferry_material_destroy(materials[0]);
  ferry_material_destroy(materials[1]);
  ferry_program_destroy(program);
  ferry_context_destroy(context);
  host_destroy(&host);
  return saved ? 0 : 1;
}
