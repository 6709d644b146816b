#include "scene/gltf/files.hpp"

#include <charconv>
#include <fstream>

#include <tiny_gltf.h>

#include "host/extension.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

namespace fs = std::filesystem;

bool is_data(const std::string& uri) { return uri.starts_with("data:"); }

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

/// A colon alone makes none, as "12:30.png" is a name.
bool is_url(const std::string& uri) {
  const std::size_t mark = uri.find_first_of(":/\\");
  if (mark != std::string::npos && mark > 1 && uri.compare(mark, 3, "://") == 0) return true;
  return decode_path(uri).starts_with(u8"//");  // names a host on Windows, however it was spelt
}

/// The one entry of `folder` that is `name` but for the case of its letters, or else `name` there.
fs::path entry_in_any_case(const fs::path& folder, const fs::path& name) {
  std::error_code unreadable;
  if (name.has_root_path() || exists(folder / name, unreadable)) return folder / name;
  const std::string wanted = in_small_letters(name.string());
  std::vector<fs::path> alike;
  for (const auto& entry : fs::directory_iterator(folder / ".", unreadable)) {
    const fs::path found = entry.path().filename();
    if (in_small_letters(found.string()) == wanted) alike.push_back(found);
  }
  return folder / (alike.size() == 1 ? alike[0] : name);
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
  if (is_url(uri)) refuse("{} is a URL, and only local files are read", describe(owner, uri));
  return read(locate(uri), describe(owner, uri));
}

void Files::note(const std::string& uri) {
  if (!uri.empty() && !is_data(uri) && !is_url(uri)) paths_.push_back(locate(uri));
}

fs::path Files::locate(const std::string& uri) const {
  const fs::path decoded = decode_path(uri);
  fs::path as_written = folder_ / std::u8string(uri.begin(), uri.end());
  std::error_code unreadable;
  if (!exists(folder_ / decoded, unreadable) && exists(as_written, unreadable)) return as_written;
  fs::path path = folder_;
  for (const fs::path& name : decoded) path = entry_in_any_case(path, name);
  return path;
}

std::string describe(const std::string& owner, const std::string& uri) {
  return uri.empty() || is_data(uri) ? owner : fmt::format("{} ({:.300})", owner, uri);
}

}  // namespace ferry::tool::scene::gltf
