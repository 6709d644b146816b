#pragma once

#include <cstdint>
#include <span>

#include "scene/gltf_writer.hpp"
#include "support/process.hpp"

namespace ferry::test {

inline Outcome run_ferry(Arguments arguments) {
  arguments.insert(arguments.begin(), FERRY_PROGRAM);
  return run_process(std::move(arguments));
}

inline std::filesystem::path write_words(const std::filesystem::path& file,
                                         std::span<const std::uint32_t> words) {
  return write_file(file, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

}  // namespace ferry::test
