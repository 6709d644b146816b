#include "scene/gltf/document.hpp"

#include <cstring>
#include <span>

#include <nlohmann/json.hpp>

#include "scene/gltf/limits.hpp"
#include "scene/gltf/meshopt.hpp"
#include "scene/gltf/schema.hpp"

// tinygltf is given the JSON alone, because its own reading of files is not safe to rely on: it
// looks in the working folder too, takes "+" for a space, passes over a missing image, and reads
// past the end of a short binary chunk.

namespace ferry::tool::scene::gltf {
namespace {

using nlohmann::json;
using ByteSpan = std::span<const unsigned char>;

struct Chunks {
  ByteSpan text;
  ByteSpan binary;
};

std::uint32_t word_at(ByteSpan bytes, std::size_t offset) {
  std::uint32_t word = 0;
  if (offset + sizeof word > bytes.size()) refuse("it is truncated within a GLB header");
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

Chunks split_chunks(ByteSpan file) {
  constexpr std::uint32_t glb_magic = 0x46546C67;
  constexpr std::uint32_t json_chunk = 0x4E4F534A;
  constexpr std::uint32_t binary_chunk = 0x004E4942;
  if (file.size() < 4 || word_at(file, 0) != glb_magic) return {.text = file};
  if (const auto version = word_at(file, 4); version != 2) {
    refuse("it is GLB version {}, and only version 2 is supported", version);
  }
  const std::size_t length = word_at(file, 8);
  if (length > file.size()) refuse("it is truncated: {} of {} bytes", file.size(), length);

  Chunks chunks;
  for (std::size_t offset = 12; offset < length;) {
    const std::size_t size = word_at(file, offset);
    const std::uint32_t type = word_at(file, offset + 4);
    offset += 8;
    if (offset + size > length) refuse("a GLB chunk of {} bytes runs past the file's end", size);
    if (type == json_chunk) chunks.text = file.subspan(offset, size);
    if (type == binary_chunk) chunks.binary = file.subspan(offset, size);
    offset += size;
  }
  if (chunks.text.empty()) refuse("it has no JSON chunk");
  return chunks;
}

/// tinygltf and json::dump recurse once per level.
void check_nesting(const json& value, std::uint64_t depth) {
  nesting_limit.check(depth);
  if (!value.is_structured()) return;
  for (const json& inner : value) check_nesting(inner, depth + 1);
}

json parse_json(ByteSpan text) {
  if (text.empty()) refuse("it is empty");
  try {
    return json::parse(text.data(), text.data() + text.size());
  } catch (const json::exception& error) {
    const std::string_view what = error.what();  // starts with "[json.exception.kind.number] "
    refuse("it is neither GLB nor whole, valid JSON in UTF-8: {:.200}",
           what.substr(what.find(' ') + 1));
  }
}

std::vector<tinygltf::Buffer> read_buffers(const json& entries, const std::vector<bool>& unread,
                                           ByteSpan binary, Files& files) {
  std::vector<tinygltf::Buffer> buffers(entries.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const std::string owner = fmt::format("buffers[{}]", i);
    const auto uri = entries[i].value("uri", std::string());
    if (unread[i]) {
      files.note(uri);
      continue;
    }
    const auto length = entries[i]["byteLength"].get<std::size_t>();
    if (uri.empty() && (i != 0 || binary.empty())) refuse("{} has no uri and no GLB chunk", owner);
    Bytes& data = buffers[i].data;
    data = uri.empty() ? Bytes(binary.begin(), binary.end()) : files.read_uri(uri, owner);
    if (data.size() < length) {
      refuse("{} is truncated: {} of {} bytes", describe(owner, uri), data.size(), length);
    }
    data.resize(length);
  }
  return buffers;
}

std::vector<tinygltf::Image> list_images(const json& entries) {
  std::vector<tinygltf::Image> images(entries.size());
  for (std::size_t i = 0; i < images.size(); ++i) {
    const std::string owner = fmt::format("images[{}]", i);
    images[i].uri = entries[i].value("uri", std::string());
    images[i].bufferView = entries[i].value("bufferView", -1);
    if (images[i].uri.empty() == (images[i].bufferView < 0)) {
      refuse("{} must have either a uri or a bufferView", owner);
    }
  }
  return images;
}

json take(json& document, const char* name) {
  json taken = std::move(document[name]);
  document.erase(name);
  return taken;
}

tinygltf::Model parse_model(json document) {
  // tinygltf wrongly demands a buffer view of sparse indices, so each accessor is lent one.
  std::vector<int> views;
  for (json& accessor : document["accessors"]) {
    views.push_back(accessor.value("bufferView", -1));
    accessor["bufferView"] = 0;
  }
  const std::string text = document.dump();
  file_limit.check(text.size());
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), "")) {
    refuse("{}", error.substr(0, error.find('\n')));
  }
  for (std::size_t i = 0; i < views.size(); ++i) model.accessors[i].bufferView = views[i];
  return model;
}

void check_buffer_views(const tinygltf::Model& model) {
  for (std::size_t i = 0; i < model.bufferViews.size(); ++i) {
    const tinygltf::BufferView& view = model.bufferViews[i];
    if (is_meshopt(view)) continue;
    const std::size_t available = at(model.buffers, view.buffer).data.size();
    if (view.byteOffset + view.byteLength > available) {
      refuse("bufferViews[{}] ends at byte {}, but buffers[{}] has {}", i,
             view.byteOffset + view.byteLength, view.buffer, available);
    }
  }
}

}  // namespace

tinygltf::Model read_document(const std::filesystem::path& file, Files& files) {
  const Bytes bytes = files.read(file, "it");
  const Chunks chunks = split_chunks(bytes);
  json document = parse_json(chunks.text);
  check_nesting(document, 1);
  check_schema(document);

  const json buffers = take(document, "buffers");
  const json images = take(document, "images");
  tinygltf::Model model = parse_model(std::move(document));
  model.buffers =
      read_buffers(buffers, fallback_buffers(model, buffers.size()), chunks.binary, files);
  model.images = list_images(images);
  for (const tinygltf::Image& image : model.images) files.note(image.uri);
  check_buffer_views(model);
  return model;
}

void store(tinygltf::Model& model, tinygltf::BufferView& view, Bytes bytes) {
  view.buffer = static_cast<int>(model.buffers.size());
  view.byteOffset = 0;
  view.byteLength = bytes.size();
  model.buffers.emplace_back().data = std::move(bytes);
}

std::string as_valid_utf8(const std::string& text) {
  const std::string quoted = json(text).dump(-1, ' ', false, json::error_handler_t::replace);
  return json::parse(quoted).get<std::string>();
}

}  // namespace ferry::tool::scene::gltf
