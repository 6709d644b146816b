// `ferry reflect`, `ferry header` and `ferry rewrite`. If one throws, it has written nothing.
#pragma once

#include <iosfwd>

#include <ferry/plan/route.hpp>
#include <ferry/shader/shader.hpp>

#include "shader/glsl_options.hpp"

namespace ferry::tool::shader {

struct ReflectOptions {
  std::filesystem::path shader;
  GlslOptions glsl;
  Language language = Language::detect;
  bool json = false;
};

struct HeaderOptions {
  std::vector<std::filesystem::path> shaders;
  GlslOptions glsl;
  Language language = Language::detect;
  std::filesystem::path output;
  std::string space = "shaders";
};

struct RewriteOptions {
  std::vector<std::filesystem::path> shaders;
  GlslOptions glsl;
  Language language = Language::detect;
  /// Which to take from a module that has several. If empty, all.
  std::vector<std::string> entry_points;
  Slot block;
  /// `push` or `batch`.
  Route route = Route::batch;
  std::filesystem::path folder;
};

void run(const ReflectOptions& options, std::ostream& out);
void run(const HeaderOptions& options);
/// Throws Unavailable if the route can't serve the block.
void run(const RewriteOptions& options, std::ostream& out);

}  // namespace ferry::tool::shader
