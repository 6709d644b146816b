// Runs an example under validation, and reads its picture.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <sstream>
#include <string>

#include "support/files.hpp"
#include "support/process.hpp"

namespace ferry::test {

using Rgb = std::array<int, 3>;

struct Shown {
  /// The validation layer prints here too.
  std::string out;
  /// The loader prints here too.
  std::string err;
  int width = 0;
  int height = 0;
  std::string bytes;

  [[nodiscard]] Rgb pixel(int x, int y) const {
    const auto at = static_cast<std::size_t>(y * width + x) * 3;
    const auto channel = [&](std::size_t i) {
      return static_cast<unsigned char>(bytes.at(at + i));
    };
    return {channel(0), channel(1), channel(2)};
  }
};

/// NVIDIA's driver causes this warning while any device is created, with or without ferry.
inline std::string without_driver_chatter(std::string out) {
  const std::string chatter =
      "Validation Warning: [ WARNING-vkGetDeviceProcAddr-device ] | MessageID = 0x22b1fbac\n"
      "vkGetDeviceProcAddr(): pName is trying to grab "
      "vkGetPhysicalDeviceVideoEncodeQualityLevelPropertiesKHR "
      "which is an instance level function\n\n";
  if (out.starts_with(chatter)) out.erase(0, chatter.size());
  return out;
}

/// `words` may start with variables for the environment. The picture's path is added to them.
inline Shown run_example(Arguments words) {
  const ScratchFolder folder;
  const std::string path = folder / "shown.ppm";
  words.insert(words.begin(),
               {"env", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG=layer",
                "VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true"});
  words.push_back(path);
  const Outcome outcome = run_process(words);
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::ContainsRegex("Insert.* layer .?VK_LAYER_KHRONOS_validation"));

  Shown shown{without_driver_chatter(outcome.out), outcome.err};
  std::istringstream file(read_file(path));
  std::string magic;
  int white = 0;
  (file >> magic >> shown.width >> shown.height >> white).ignore();
  EXPECT_EQ(magic + " " + std::to_string(white), "P6 255");
  shown.bytes = (std::ostringstream() << file.rdbuf()).str();
  EXPECT_EQ(std::ssize(shown.bytes), shown.width * shown.height * 3);
  return shown;
}

}  // namespace ferry::test
