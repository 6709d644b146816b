// ferry carries C++ structs to shaders. This header has all that a Vulkan renderer needs.
//
//     struct Object { glm::mat4 model; glm::vec3 tint; };        // no padding, no alignas
//     FERRY_FIELDS(Object, model, tint);
//
//     auto context = ferry::vk::Context::adopt({instance, gpu, device, vkGetInstanceProcAddr});
//     auto program = context->program(ferry::DrawnBy::ferry, {vertex_spirv, fragment_spirv},
//                                     {ferry::per_frame<Camera>("camera"),
//                                      ferry::per_draw<Object>("object")});
//     auto pipeline = program->create_graphics_pipeline(info);  // fills in stages and layout
//
//     auto pass = context->begin_frame(number, last_finished).record(command_buffer);
//     pass.use(*program, *pipeline);
//     pass.set(camera);
//     pass.batch([&](auto& batch) {
//       for (auto& thing : things) batch.draw(thing.mesh, thing.object);
//     });
//     if (auto done = pass.finish(); !done) log(done.error().message);
//
// Read on in vulkan/context.hpp, record/commands.hpp, vulkan/recorder.hpp and layout/describe.hpp.
// For blocks without a C++ struct, see plan/declaration.hpp and resources/layout.hpp.
#pragma once

#include <ferry/layout/describe.hpp>
#include <ferry/vulkan/context.hpp>
