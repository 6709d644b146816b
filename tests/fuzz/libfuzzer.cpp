// What libFuzzer calls, under the names that it gives.
#include <algorithm>
#include <cstring>

#include "fuzz/exercise.hpp"

namespace {

std::vector<std::uint32_t> words_of(const std::uint8_t* bytes, std::size_t size) {
  std::vector<std::uint32_t> words(size / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes, words.size() * 4);
  return words;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  ferry::test::exercise(words_of(bytes, size));
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t room,
                                    unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(bytes, size, room);
  std::minstd_rand random(seed);
  auto words = words_of(bytes, size);
  ferry::test::mutate(words, random);
  if (words.empty()) return size;
  const std::size_t kept = std::min(words.size() * 4, room);
  std::memcpy(bytes, words.data(), kept);
  return kept;
}
}
// NOLINTEND(readability-identifier-naming)
