#include "scene/gltf/files.hpp"

#include <charconv>
#include <fstream>

#include <tiny_gltf.h>

#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

bool is_data(const std::string& uri) { return uri.starts_with("data:"); }

bool has_scheme(const std::string& uri) {
  const std::size_t mark = uri.find_first_of(":/\\");
  return mark != std::string::npos && uri[mark] == ':' && mark > 1;  // not "C:"
}

/// Undoes percent-escapes. A backslash, which exporters on Windows write, separates folders.
std::u8string decode_path(const std::string& uri) {
  std::u8string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    auto byte = static_cast<unsigned char>(uri[i] == '\\' ? '/' : uri[i]);
    if (byte == '%' && i + 2 < uri.size()) {
      const char* digits = &uri[i + 1];
      unsigned char escaped = 0;
      if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
        byte = escaped;
        i += 2;
      }
    }
    path.push_back(byte);
  }
  return path;
}

Bytes decode_data(const std::string& uri, const std::string& owner) {
  // tinygltf knows only a few media types, and the bytes say what they are anyway.
  const std::size_t payload = uri.find(";base64,");
  Bytes bytes;
  std::string media_type;
  if (payload == std::string::npos ||
      !tinygltf::DecodeDataURI(&bytes, media_type,
                               "data:application/octet-stream" + uri.substr(payload), 0, false)) {
    refuse("{} has a data URI that is not base64", owner);
  }
  return bytes;
}

}  // namespace

Bytes Files::read(const std::filesystem::path& file, const std::string& owner) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) refuse("{} can't be read: {}", owner, error.message());
  file_limit.check(bytes_read_ += size);
  paths_.push_back(file);

  Bytes bytes(size);
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    refuse("{} can't be read: {}", owner, std::generic_category().message(errno));
  }
  return bytes;
}

Bytes Files::read_uri(const std::string& uri, const std::string& owner) {
  if (is_data(uri)) return decode_data(uri, owner);
  const std::u8string path = decode_path(uri);
  // Two slashes name a host on Windows, however they were spelt.
  if (has_scheme(uri) || path.starts_with(u8"//")) {
    refuse("{} is a URL, and only local files are read", describe(owner, uri));
  }
  return read(folder_ / path, describe(owner, uri));
}

void Files::note(const std::string& uri) {
  if (!uri.empty() && !is_data(uri)) paths_.push_back(folder_ / decode_path(uri));
}

std::string describe(const std::string& owner, const std::string& uri) {
  return uri.empty() || is_data(uri) ? owner : fmt::format("{} ({:.300})", owner, uri);
}

}  // namespace ferry::tool::scene::gltf
