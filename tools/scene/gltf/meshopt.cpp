#include "scene/gltf/meshopt.hpp"

#include <array>
#include <string>

#include <meshoptimizer.h>

namespace ferry::tool::scene::gltf {
namespace {

/// Null if the view is not compressed.
const tinygltf::Value* compression_of(const tinygltf::BufferView& view) {
  for (const char* name : meshopt_extensions()) {
    const auto found = view.extensions.find(name);
    if (found != view.extensions.end()) return &found->second;
  }
  return nullptr;
}

/// A compressed view. meshoptimizer asserts what the constructor checks.
class CompressedView {
 public:
  CompressedView(const tinygltf::Model& model, std::size_t view, const tinygltf::Value& extension)
      : name_(fmt::format("bufferViews[{}]", view)),
        count_(size_in(extension, "count")),
        stride_(size_in(extension, "byteStride")) {
    const std::size_t buffer = size_in(extension, "buffer");
    const std::span<const unsigned char> all = model.buffers[buffer].data;
    const std::size_t offset = size_in(extension, "byteOffset");
    const std::size_t length = size_in(extension, "byteLength");
    if (offset + length > all.size()) {
      refuse("the meshopt data of {} ends at byte {}, but buffers[{}] has {}", name_,
             offset + length, buffer, all.size());
    }
    source_ = all.subspan(offset, length);
    if (count_ * stride_ != model.bufferViews[view].byteLength) {
      refuse("{} has {} bytes, but its meshopt data has {} elements of {}", name_,
             model.bufferViews[view].byteLength, count_, stride_);
    }
    const auto& mode = extension.Get("mode").Get<std::string>();
    choose_decoder(mode);
    if (extension.Has("filter")) choose_filter(extension.Get("filter").Get<std::string>(), mode);
  }

  [[nodiscard]] Bytes decode() const {
    Bytes bytes(count_ * stride_);
    if (bytes.empty()) return bytes;
    if (decoder_(bytes.data(), count_, stride_, source_.data(), source_.size()) != 0) {
      refuse("the meshopt data of {} is truncated or corrupt", name_);
    }
    if (filter_ != nullptr) filter_(bytes.data(), count_, stride_);
    return bytes;
  }

 private:
  static std::size_t size_in(const tinygltf::Value& object, const char* name) {
    return object.Has(name) ? static_cast<std::size_t>(object.Get(name).GetNumberAsInt()) : 0;
  }

  void require_stride(bool fits, const std::string& what) const {
    if (!fits)
      refuse("{} has a byteStride of {}, which meshopt's {} can't have", name_, stride_, what);
  }

  void choose_decoder(const std::string& mode) {
    if (mode == "ATTRIBUTES") {
      require_stride(stride_ % 4 == 0 && stride_ != 0 && stride_ <= 256, mode);
      decoder_ = meshopt_decodeVertexBuffer;
      return;
    }
    if (mode != "TRIANGLES" && mode != "INDICES") {
      refuse("{} has the unknown meshopt mode \"{:.100}\"", name_, mode);
    }
    require_stride(stride_ == 2 || stride_ == 4, mode);
    if (mode == "TRIANGLES" && count_ % 3 != 0) {
      refuse("{} has {} indices of TRIANGLES, not a multiple of 3", name_, count_);
    }
    decoder_ = meshopt_decodeIndexSequence;
    if (mode == "TRIANGLES") decoder_ = meshopt_decodeIndexBuffer;
  }

  void choose_filter(const std::string& filter, const std::string& mode) {
    if (filter == "NONE") return;
    if (mode != "ATTRIBUTES") refuse("{} has a meshopt filter, which {} can't have", name_, mode);
    if (filter == "OCTAHEDRAL") {
      require_stride(stride_ <= 8, filter);
      filter_ = meshopt_decodeFilterOct;
    } else if (filter == "QUATERNION") {
      require_stride(stride_ == 8, filter);
      filter_ = meshopt_decodeFilterQuat;
    } else if (filter == "EXPONENTIAL") {
      filter_ = meshopt_decodeFilterExp;
#if MESHOPTIMIZER_VERSION >= 250
    } else if (filter == "COLOR") {
      require_stride(stride_ <= 8, filter);
      filter_ = meshopt_decodeFilterColor;
#endif
    } else {
      refuse("{} has the unknown meshopt filter \"{:.100}\"", name_, filter);
    }
  }

  std::string name_;
  std::size_t count_;
  std::size_t stride_;
  std::span<const unsigned char> source_;
  decltype(&meshopt_decodeVertexBuffer) decoder_ = nullptr;
  decltype(&meshopt_decodeFilterOct) filter_ = nullptr;
};

}  // namespace

std::span<const char* const> meshopt_extensions() {
  static constexpr std::array names{"EXT_meshopt_compression", "KHR_meshopt_compression"};
  // The second allows a newer vertex encoding and the COLOR filter, which 0.25 has.
  return std::span(names).first(MESHOPTIMIZER_VERSION >= 250 ? 2 : 1);
}

std::vector<bool> fallback_buffers(const tinygltf::Model& model, std::size_t count) {
  std::vector<bool> is_fallback(count);
  for (const tinygltf::BufferView& view : model.bufferViews) {
    if (compression_of(view) != nullptr) is_fallback[static_cast<std::size_t>(view.buffer)] = true;
  }
  for (const tinygltf::BufferView& view : model.bufferViews) {
    const tinygltf::Value* extension = compression_of(view);
    const int read = extension != nullptr ? extension->Get("buffer").GetNumberAsInt() : view.buffer;
    is_fallback[static_cast<std::size_t>(read)] = false;
  }
  return is_fallback;
}

bool is_meshopt(const tinygltf::BufferView& view) { return compression_of(view) != nullptr; }

void decode_meshopt(tinygltf::Model& model, Tally& decoded) {
  for (const tinygltf::BufferView& view : model.bufferViews) {
    if (is_meshopt(view)) decoded.add(view.byteLength);
  }
  for (std::size_t i = 0; i < model.bufferViews.size(); ++i) {
    if (const tinygltf::Value* extension = compression_of(model.bufferViews[i])) {
      store(model, model.bufferViews[i], CompressedView(model, i, *extension).decode());
    }
  }
}

}  // namespace ferry::tool::scene::gltf
