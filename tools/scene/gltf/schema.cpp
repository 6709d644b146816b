#include "scene/gltf/schema.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "scene/gltf/draco.hpp"
#include "scene/gltf/limits.hpp"
#include "scene/gltf/meshopt.hpp"

namespace ferry::tool::scene::gltf {
namespace {

using nlohmann::json;

enum class Kind : std::uint8_t { object, list, map, text, flag, number, size, index };

/// What one JSON value must be.
struct Rule {
  Kind kind;
  std::string name;          // within its object
  bool needed = false;       // within its object
  std::string table;         // the path of the array that an index refers to
  std::size_t length = 0;    // of a list; zero for any
  std::vector<Rule> within;  // an object's properties, or the one rule for all of a list or map
};

Rule text(const char* name) { return {.kind = Kind::text, .name = name}; }
Rule flag(const char* name) { return {.kind = Kind::flag, .name = name}; }
Rule number(const char* name) { return {.kind = Kind::number, .name = name}; }
Rule size(const char* name) { return {.kind = Kind::size, .name = name}; }
Rule index(const char* name, const char* table) {
  return {.kind = Kind::index, .name = name, .table = table};
}
Rule object(const char* name, std::vector<Rule> properties) {
  return {.kind = Kind::object, .name = name, .within = std::move(properties)};
}
Rule list(const char* name, const Rule& each, std::size_t length = 0) {
  return {.kind = Kind::list, .name = name, .length = length, .within = {each}};
}
Rule numbers(const char* name, std::size_t length = 0) { return list(name, number(""), length); }
Rule objects(const char* name, std::vector<Rule> properties) {
  return list(name, object("", std::move(properties)));
}
Rule attributes(const char* name) {
  return {.kind = Kind::map, .name = name, .within = {index("", "accessors")}};
}
Rule extension(const char* name, std::vector<Rule> properties) {
  return object("extensions", {object(name, std::move(properties))});
}
Rule needed(Rule rule) {
  rule.needed = true;
  return rule;
}

Rule texture_info(const char* name) {
  return object(
      name,
      {needed(index("index", "textures")), size("texCoord"), number("scale"), number("strength"),
       extension("KHR_texture_transform", {numbers("offset", 2), number("rotation"),
                                           numbers("scale", 2), size("texCoord")})});
}

Rule materials() {
  const Rule pbr =
      object("pbrMetallicRoughness",
             {numbers("baseColorFactor", 4), number("metallicFactor"), number("roughnessFactor"),
              texture_info("baseColorTexture"), texture_info("metallicRoughnessTexture")});
  return objects("materials",
                 {pbr, texture_info("normalTexture"), texture_info("occlusionTexture"),
                  texture_info("emissiveTexture"), numbers("emissiveFactor", 3), text("alphaMode"),
                  number("alphaCutoff"), flag("doubleSided"), extension("KHR_materials_unlit", {}),
                  extension("KHR_materials_emissive_strength", {number("emissiveStrength")})});
}

Rule buffer_views() {
  const Rule buffer = needed(index("buffer", "buffers"));
  const Rule length = needed(size("byteLength"));
  std::vector<Rule> properties{buffer, size("byteOffset"), length, size("byteStride")};
  for (const char* name : meshopt_extensions()) {
    properties.push_back(
        extension(name, {buffer, size("byteOffset"), length, needed(size("byteStride")),
                         needed(size("count")), needed(text("mode")), text("filter")}));
  }
  return objects("bufferViews", std::move(properties));
}

Rule accessors() {
  const Rule view = index("bufferView", "bufferViews");
  const Rule component = needed(size("componentType"));
  const Rule sparse =
      object("sparse", {needed(size("count")),
                        needed(object("indices", {needed(view), size("byteOffset"), component})),
                        needed(object("values", {needed(view), size("byteOffset")}))});
  return objects("accessors", {view, size("byteOffset"), component, flag("normalized"),
                               needed(size("count")), needed(text("type")), sparse});
}

Rule animations() {
  const Rule target = object("target", {index("node", "nodes"), needed(text("path"))});
  return objects(
      "animations",
      {needed(objects("channels", {needed(size("sampler")), needed(target)})),
       needed(objects("samplers", {needed(index("input", "accessors")),
                                   needed(index("output", "accessors")), text("interpolation")}))});
}

Rule cameras() {
  return objects("cameras",
                 {needed(text("type")),
                  object("perspective", {needed(number("yfov")), needed(number("znear")),
                                         number("zfar"), number("aspectRatio")}),
                  object("orthographic", {needed(number("xmag")), needed(number("ymag")),
                                          needed(number("znear")), needed(number("zfar"))})});
}

Rule lights() {
  const Rule spot = object("spot", {number("innerConeAngle"), number("outerConeAngle")});
  return extension("KHR_lights_punctual",
                   {objects("lights", {needed(text("type")), numbers("color", 3),
                                       number("intensity"), number("range"), spot})});
}

Rule document_rule() {
  const Rule node = index("", "nodes");
  const Rule draco_ids{.kind = Kind::map, .name = "attributes", .within = {size("")}};
  const Rule primitives = objects(
      "primitives", {needed(attributes("attributes")), index("indices", "accessors"),
                     index("material", "materials"), size("mode"), list("targets", attributes("")),
                     extension(draco_extension,
                               {needed(index("bufferView", "bufferViews")), needed(draco_ids)})});
  return object(
      "",
      {objects("buffers", {text("uri"), needed(size("byteLength"))}), buffer_views(), accessors(),
       objects("images", {text("uri"), index("bufferView", "bufferViews")}),
       objects("samplers", {size("magFilter"), size("minFilter"), size("wrapS"), size("wrapT")}),
       objects("textures", {index("source", "images"), index("sampler", "samplers")}), materials(),
       objects("meshes", {needed(primitives), numbers("weights")}),
       objects("skins", {needed(list("joints", node)), index("inverseBindMatrices", "accessors")}),
       objects("nodes",
               {list("children", node), index("mesh", "meshes"), index("skin", "skins"),
                numbers("matrix", 16), numbers("translation", 3), numbers("rotation", 4),
                numbers("scale", 3), numbers("weights"), index("camera", "cameras"),
                extension("KHR_lights_punctual",
                          {needed(index("light", "extensions/KHR_lights_punctual/lights"))}),
                extension("EXT_mesh_gpu_instancing", {needed(attributes("attributes"))})}),
       animations(), cameras(), lights(), objects("scenes", {list("nodes", node)}),
       index("scene", "scenes")});
}

void expect(bool holds, const std::string& where, std::string_view what) {
  if (!holds) refuse("{} must be {}", where, what);
}

void check_size(json& value, const std::string& where) {
  constexpr int most = std::numeric_limits<int>::max();
  const double real = value.is_number() ? value.get<double>() : -1;
  if (real < 0 || real > most || real != std::floor(real)) {
    refuse("{} must be a whole number from 0 to {}", where, most);
  }
  value = static_cast<unsigned>(real);
}

std::size_t length_of(const json& parent, const std::string& path) {
  const std::size_t slash = path.find('/');
  const auto found = parent.find(path.substr(0, slash));
  if (found == parent.end()) return 0;
  return slash == std::string::npos ? found->size() : length_of(*found, path.substr(slash + 1));
}

void check(const json& document, json& value, const Rule& rule, const std::string& where) {
  switch (rule.kind) {
    case Kind::object:
      expect(value.is_object(), where, "an object");
      for (const Rule& property : rule.within) {
        const auto found = value.find(property.name);
        if (found == value.end() && !property.needed) continue;
        const std::string path = where.empty() ? property.name : where + "." + property.name;
        if (found == value.end()) refuse("{} is missing", path);
        check(document, *found, property, path);
      }
      break;
    case Kind::list:
      expect(value.is_array(), where, "an array");
      if (rule.length != 0 && value.size() != rule.length) {
        refuse("{} has {} elements, and must have {}", where, value.size(), rule.length);
      }
      for (std::size_t i = 0; i < value.size(); ++i) {
        check(document, value[i], rule.within[0], fmt::format("{}[{}]", where, i));
      }
      break;
    case Kind::map:
      expect(value.is_object(), where, "an object");
      for (auto entry = value.begin(); entry != value.end(); ++entry) {
        check(document, *entry, rule.within[0], where + "." + entry.key());
      }
      break;
    case Kind::text:
      return expect(value.is_string(), where, "a string");
    case Kind::flag:
      return expect(value.is_boolean(), where, "true or false");
    case Kind::number:
      expect(
          value.is_number() && std::abs(value.get<double>()) <= std::numeric_limits<float>::max(),
          where, "a number that fits a float");
      value = value.get<double>();  // tinygltf would narrow a large integer
      break;
    case Kind::size:
      return check_size(value, where);
    case Kind::index: {
      check_size(value, where);
      const std::size_t count = length_of(document, rule.table);
      if (value.get<std::size_t>() >= count) {
        refuse("{} is {}, but the file has {} {}", where, value.get<int>(), count,
               rule.table.substr(rule.table.rfind('/') + 1));
      }
    }
  }
}

void check_version_and_extensions(json& document) {
  if (!document.is_object()) refuse("it is JSON, but not glTF");
  check(document, document,
        object("", {needed(object("asset", {needed(text("version"))})),
                    list("extensionsRequired", text(""))}),
        "");
  const auto version = document["asset"]["version"].get<std::string>();
  if (!version.starts_with("2.")) refuse("it is glTF {}, and only glTF 2 is supported", version);

  std::vector<std::string> supported{"EXT_mesh_gpu_instancing", draco_extension,
                                     "KHR_lights_punctual",     "KHR_materials_emissive_strength",
                                     "KHR_materials_unlit",     "KHR_mesh_quantization",
                                     "KHR_texture_transform"};
  supported.insert(supported.end(), meshopt_extensions().begin(), meshopt_extensions().end());
  for (const auto& name : document.value("extensionsRequired", std::vector<std::string>{})) {
    if (std::find(supported.begin(), supported.end(), name) == supported.end()) {
      refuse("it requires the extension {}, which is not supported (these are: {})", name,
             fmt::join(supported, ", "));
    }
  }
}

}  // namespace

void check_schema(json& document) {
  check_version_and_extensions(document);  // first, because they explain whatever else is amiss
  check(document, document, document_rule(), "");
}

}  // namespace ferry::tool::scene::gltf
