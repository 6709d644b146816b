// ferry carries C++ structs to shaders. This header has all that a WebGPU renderer needs.
//
//     struct Object { glm::mat4 model; glm::vec3 tint; };        // no padding, no alignas
//     FERRY_FIELDS(Object, model, tint);
//
//     // Your WGSL declares no block. It calls `camera()` and `object(instance_index)`.
//     auto context = ferry::webgpu::Context::adopt({device});
//     auto program = context->program(ferry::DrawnBy::ferry, wgsl,
//                                     {ferry::per_frame<Camera>("camera"),
//                                      ferry::per_draw<Object>("object")});
//     auto pipeline = program->create_render_pipeline(descriptor);  // fills in stages and layout
//
//     auto pass = context->begin_frame(number, number - 1).record(render_pass);
//     pass.use(*program, *pipeline);
//     pass.set(camera);
//     pass.batch([&](auto& batch) {
//       for (auto& thing : things) batch.draw(thing.mesh, thing.object);
//     });
//     if (auto done = pass.finish(); !done) log(done.error().message);
//
// Read on in webgpu/context.hpp, webgpu/program.hpp and webgpu/recorder.hpp.
#pragma once

#include <ferry/layout/describe.hpp>
#include <ferry/webgpu/context.hpp>
