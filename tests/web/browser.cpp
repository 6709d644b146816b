// Hands probes.hpp to probes_page.js.
#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include "web/probes.hpp"

// The page gets a handle for its pass from JsValStore.add(). Only -sUSE_WEBGPU has that store, so
// with emdawnwebgpu a stand-in imports the pass, and the handle is the C object.
// clang-format off
#ifdef WGPU_STRLEN
EM_JS_DEPS(probes, "$WebGPU");
EM_JS(void, export_store, (), {
  Module.JsValStore = {add: (pass) => WebGPU.importJsRenderPassEncoder(pass)};
});
static WGPURenderPassEncoder pass_of(int handle) {
  return reinterpret_cast<WGPURenderPassEncoder>(handle);
}
#else
#include <emscripten/html5_webgpu.h>
EM_JS_DEPS(probes, "$JsValStore");
EM_JS(void, export_store, (), { Module.JsValStore = JsValStore; });
static WGPURenderPassEncoder pass_of(int handle) {
  return emscripten_webgpu_import_render_pass_encoder(handle);
}
#endif
// clang-format on

namespace ferry::test {
namespace {

using emscripten::val;

template <class T>
T checked(Result<T> result) {
  if (!result) val::global("Error").new_(result.error().message).throw_();
  return *std::move(result);
}

/// `way` is a route's name, or "chunks".
Route route_of(const std::string& way) {
  return way == "chunks" ? Route::batch : parse_route(way).value();
}

webgpu::DeviceInfo device_for(const std::string& way) {
  return {emscripten_webgpu_get_device(), nullptr, way != "chunks"};
}

val draw_struct(const std::string& way, std::uint32_t seed, int pass_handle) {
  WGPURenderPassEncoder pass = pass_of(pass_handle);
  const StructProbe probe = checked(draw_random_struct(device_for(way), route_of(way), seed, pass));
  wgpuRenderPassEncoderRelease(pass);
  val rows = val::array();
  for (const auto& row : probe.rows) rows.call<void>("push", val::array(row));
  val result = val::object();
  result.set("description", probe.description);
  result.set("rows", rows);
  return result;
}

std::size_t compile(const std::string& object_way, const std::string& surface_route) {
  return checked(
      compile_renderer(device_for(object_way), route_of(object_way), route_of(surface_route)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(probes) {
  export_store();
  emscripten::function("drawStruct", &draw_struct);
  emscripten::function("compileRenderer", &compile);
}

}  // namespace ferry::test
