// `ferry reflect`, `ferry header` and `ferry rewrite`. If one throws, it has written nothing.
#pragma once

#include <iosfwd>

#include <ferry/plan/declaration.hpp>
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
  /// A per-draw block, and its route: `push` or `batch`.
  std::optional<Slot> block;
  Route route = Route::batch;
  /// Further blocks, which take their members from the shaders.
  std::vector<BlockDeclaration> declared;
  DrawnBy drawn_by = DrawnBy::ferry;
  bool no_bindless = false;
  /// If there are any, the program joins a layout that is made of these shaders.
  std::vector<std::filesystem::path> layout;
  /// If there are any, the layout's GLSL gets these macros in place of those of `glsl`.
  std::vector<std::string> layout_defines;
  std::filesystem::path folder;
};

void run(const ReflectOptions& options, std::ostream& out);
void run(const HeaderOptions& options);
/// Throws Unavailable if a route can't serve its block, or the program is past the limits.
void run(const RewriteOptions& options, std::ostream& out);

}  // namespace ferry::tool::shader
