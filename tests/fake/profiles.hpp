// The limits, features and known faults of real devices, for the fake driver.
#pragma once

#include <iosfwd>
#include <span>

#include "fake/config.hpp"

namespace ferry::test::fake {

struct Profile {
  /// An identifier, so that a test can take it as its name.
  std::string name;
  Config config;
};

std::ostream& operator<<(std::ostream& out, const Profile& profile);

/// Devices of AMD, Intel, Qualcomm, Arm and Apple, and SwiftShader.
std::span<const Profile> profiles();
/// Throws if there is no profile of that name.
const Config& profile(std::string_view name);

}  // namespace ferry::test::fake
