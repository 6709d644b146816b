#include "shader/generator/files.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <list>
#include <random>

#include "shader/generator/text.hpp"

namespace ferry::tool::shader {
namespace {

namespace fs = std::filesystem;

void write_file(const fs::path& file, const std::string& bytes) {
  std::ofstream stream(file, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) throw std::system_error(errno, std::generic_category());
}

/// A file beside the one that it will replace. It is removed unless it has.
class Draft {
 public:
  explicit Draft(const Output& output)
      : output_(output),
        target_(fs::weakly_canonical(output.file)),
        draft_(target_.parent_path() / text(".ferry-", std::random_device()())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    fs::remove(draft_, ignored);
  }

  [[nodiscard]] const fs::path& file() const { return output_.file; }

  void write() const {
    if (fs::is_directory(target_)) throw std::system_error(EISDIR, std::generic_category());
    write_file(draft_, output_.bytes);
    if (fs::exists(target_)) fs::permissions(draft_, fs::status(target_).permissions());
  }
  void replace() const { fs::rename(draft_, target_); }

 private:
  const Output& output_;
  fs::path target_;
  fs::path draft_;
};

}  // namespace

void refuse(const fs::path& file, std::string_view cause) {
  throw std::runtime_error(printable(text(file.string(), ": ", cause)));
}

std::string read_file(const fs::path& file, std::size_t max_mebibytes) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> chunk{};
  while (stream.read(chunk.data(), chunk.size()) || stream.gcount() > 0) {
    bytes.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > max_mebibytes << 20) {
      refuse(file, text("it is larger than the limit of ", max_mebibytes, " MiB"));
    }
  }
  if (!stream.eof()) refuse(file, "it can't be read: " + std::generic_category().message(errno));
  return bytes;
}

void write_files(std::span<const Output> outputs) {
  std::list<Draft> drafts;
  fs::path current;
  try {
    for (const Output& output : outputs) {
      current = output.file;
      // A device or a pipe, such as /dev/null, must be written to and never replaced.
      if (fs::is_other(output.file)) {
        write_file(output.file, output.bytes);
      } else {
        drafts.emplace_back(output).write();
      }
    }
    for (const Draft& draft : drafts) {
      current = draft.file();
      draft.replace();
    }
  } catch (const std::system_error& error) {
    refuse(current, "it can't be written: " + error.code().message());
  }
}

}  // namespace ferry::tool::shader
