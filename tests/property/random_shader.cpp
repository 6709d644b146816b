#include "property/random_shader.hpp"

#include <fmt/core.h>

namespace ferry::test {
namespace {

constexpr const char* resources = R"(
  struct Layer {{ vec4 tint; float gains[4]; }};
  layout(set = 0, binding = 0) uniform Camera {{ mat4 view; vec4 eye; }} camera;
  layout(set = 1, binding = 0) uniform Surface {{ vec4 base; Layer layers[4]; }} surface;
  layout(set = 1, binding = 1) uniform sampler2D albedo;
  layout(set = 1, binding = 2) uniform sampler2D glow;
  layout({}) uniform Object {{ float row; vec3 place; layout({}) mat4 model; vec4 parts[2]; }} object;
  layout(set = 2, binding = 1) readonly buffer Skin {{ vec4 root; Layer joints[]; }} skin;
  int pick(vec4 v) {{ return int(v.x + v.y + v.z + v.w) & 3; }}
  vec4 look(sampler2D map, int x) {{ return texelFetch(map, ivec2(x & 1, 0), 0); }}
  vec4 blend(Layer layer, int i) {{ return layer.tint + layer.gains[i]; }}
)";

/// Writes GLSL in which each expression is a vec4. Its parts are made in separate statements, since
/// compilers evaluate arguments in different orders.
class ShaderWriter {
 public:
  explicit ShaderWriter(Dice& dice) : dice_(dice) {}

  std::string function() {
    std::string body;
    // Drivers inline every call, and take seconds over shaders that are much larger.
    for (std::uint32_t left = dice_.between(1, 2); left > 0; --left) body += statement(1);
    return fmt::format("vec4 f{}(vec4 v) {{\n{}return v;\n}}\n", functions_++, body);
  }

  /// `local` is an expression that is in scope.
  std::string expression(const std::string& local, int depth) {
    if (depth == 0) return dice_.one_in(4) ? local : leaf();
    const std::string a = expression(local, depth - 1);
    switch (dice_.below(14)) {
      case 0:
        return fmt::format("mod(object.model * {}, 8)", a);
      case 1:
        return fmt::format("mod({} * camera.view, 8)", a);
      case 2:
        return fmt::format("object.model[pick({})]", a);
      case 3:
        return fmt::format("object.parts[pick({}) & 1].wzyx", a);
      case 4:
        return fmt::format("blend(surface.layers[pick({})], pick({}))", a, local);
      case 5:
        return fmt::format("vec4(surface.layers[pick({})].gains[pick({})])", local, a);
      case 6:
        return fmt::format("look({}, pick({}))", dice_.pick({"albedo", "glow"}), a);
      case 7:
        return fmt::format("(pick({}) < 2 ? {} : {})", a, leaf(), local);
      case 8:
        return fmt::format("blend(skin.joints[pick({}) % skin.joints.length()], 2)", a);
      case 9:
        return fmt::format("(skin.joints[skin.joints.length() - 1].gains[pick({})] + skin.root)",
                           a);
      case 10:
        return functions_ == 0 ? a : fmt::format("f{}({})", dice_.below(functions_), a);
      default:
        return fmt::format("mod({} + {}, 8)", a, expression(local, depth - 1));
    }
  }

 private:
  std::string leaf() {
    return dice_.pick({"camera.eye", "surface.base", "surface.layers[2].tint", "object.parts[1]",
                       "vec4(object.place, 1)", "transpose(object.model)[1]",
                       "textureLod(albedo, vec2(0.25), 0)", "textureLod(glow, vec2(0.25), 0)",
                       "textureSize(glow, 0).xyxy"});
  }

  std::string statement(int depth) {
    const std::string a = expression("v", static_cast<int>(dice_.below(3)));
    if (depth == 0) return fmt::format("v = mod(v + {}, 8);\n", a);
    const std::string first = statement(depth - 1);
    const std::string second = statement(depth - 1);
    switch (dice_.below(6)) {
      case 0:
        return fmt::format("if (pick({}) < 2) {{ {} }} else {{ {} }}\n", a, first, second);
      case 1:
        return fmt::format("for (int i = 0; i < 3; ++i) {{ if (i == pick({})) {}; {} }}\n", a,
                           dice_.pick({"break", "continue", "return v"}), first);
      case 2:
        return fmt::format(
            "switch (pick({})) {{ case 0: {} case 2: {} break; default: v = v.yzwx; }}\n", a, first,
            second);
      case 3:
        return fmt::format(
            "{{ vec4 copy[2] = object.parts; copy[pick(v) & 1] = {}; v = copy[0]; }}\n", a);
      case 4:
        return fmt::format("{{ Layer all[4] = surface.layers; v = blend(all[pick({})], 1); }}\n",
                           a);
      default:
        return first + second;
    }
  }

  Dice& dice_;
  std::uint32_t functions_ = 0;
};

}  // namespace

Probe random_shader(Dice& dice) {
  // Push constants would not allow the indices that differ between pixels.
  const char* place = dice.pick({"set = 2, binding = 0", "set = 0, binding = 1"});
  Probe probe{fmt::format(resources, place, dice.pick({"row_major", "column_major"})),
              "int(object.row)"};
  ShaderWriter writer(dice);
  for (int function = 0; function < 2; ++function) probe.declarations += writer.function();
  // The stages take turns, and each has a built-in of its own.
  for (int pair = 0; pair < 2; ++pair) {
    for (const char* built_in :
         {"vec4(gl_VertexIndex / 3, gl_InstanceIndex, 0, 1)", "vec4(int(gl_FragCoord.y) & 3)"})
      probe.values.push_back(fmt::format("f{}({})", pair, writer.expression(built_in, 2)));
  }
  // So no optimiser can drop a resource.
  probe.values.emplace_back(
      "camera.eye + surface.base + look(albedo, 0) + 2 * look(glow, 0) + skin.root");
  return probe;
}

}  // namespace ferry::test
