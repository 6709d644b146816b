#include "material_file.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace {

using ferry::Result;
using nlohmann::json;

ferry::Error mistake(std::string message) {
  return {ferry::ErrorCode::invalid_argument, std::move(message)};
}

/// Whether every one of `numbers` is whole, and a T can hold it.
template <class T>
bool fit(const json& numbers) {
  return std::ranges::all_of(numbers, [](const json& number) {
    return number.is_number_integer() && number.get<double>() == number.get<T>();
  });
}

struct Filler {
  ferry::vk::Material& material;
  const ferry::vk::Layout& layout;
  const Textures& textures;

  [[nodiscard]] Result<void> fill(const json& document) const {
    if (!document.is_object()) return mistake("it is not a JSON object");
    if (auto begun = material.begin_edit(); !begun) return begun;
    for (const auto& [key, value] : document.items()) {
      // A material may override any block, but an artist's file should not move the camera.
      if ((key != "surface" && key != "textures") || !value.is_object())
        return mistake("'" + key + "' is neither the object 'surface' nor the object 'textures'");
      if (auto done = key == "textures" ? bind(value) : set(key, value); !done) return done;
    }
    return material.end_edit();
  }

  [[nodiscard]] Result<void> bind(const json& names) const {
    for (const auto& [slot, name] : names.items()) {
      VkImageView view = name.is_string() ? textures.find(name) : VK_NULL_HANDLE;
      if (view == VK_NULL_HANDLE) return mistake("there is no texture " + name.dump());
      const ferry::vk::Texture texture{view, textures.sampler()};
      if (auto done = material.bind(slot, texture); !done) return done;
    }
    return {};
  }

  /// Walks down to the numbers, and leaves it to ferry to judge their path and their count.
  [[nodiscard]] Result<void> set(const std::string& path, const json& value) const {
    if (value.is_boolean()) return material.set(path, value.get<bool>());
    if (value.is_number()) return set_numbers(path, json::array({value}));
    if (!value.is_structured()) return mistake("'" + path + "' can't be " + value.dump());
    if (value.is_array() && std::ranges::all_of(value, &json::is_number))
      return set_numbers(path, value);
    for (const auto& [key, part] : value.items()) {
      const std::string step = value.is_array() ? "[" + key + "]" : "." + key;
      if (auto done = set(path + step, part); !done) return done;
    }
    return {};
  }

  /// JSON has one kind of number, so the member's type says which kind is meant.
  [[nodiscard]] Result<void> set_numbers(const std::string& path, const json& numbers) const {
    const auto member = layout.find(path);
    if (!member) return member.error();
    const ferry::HostType* type = member->type();
    while (type->element != nullptr) type = type->element;
    if (type->scalar == ferry::Scalar::u32 && fit<std::uint32_t>(numbers))
      return material.set(*member, numbers.get<std::vector<std::uint32_t>>());
    if (type->scalar == ferry::Scalar::i32 && fit<std::int32_t>(numbers))
      return material.set(*member, numbers.get<std::vector<std::int32_t>>());
    return material.set(*member, numbers.get<std::vector<float>>());
  }
};

}  // namespace

Result<ferry::vk::Material> apply_material_file(const std::filesystem::path& file,
                                                ferry::vk::Material material,
                                                const ferry::vk::Layout& layout,
                                                const Textures& textures) {
  Result<void> done = mistake("it can't be read");
  try {
    if (std::ifstream stream(file); stream)
      done = Filler{material, layout, textures}.fill(json::parse(stream));
  } catch (const std::exception& error) {
    done = mistake(error.what());
  }
  if (done) return material;
  return ferry::Error{done.error().code, file.filename().string() + ": " + done.error().message};
}
