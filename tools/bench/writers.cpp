#include "bench/writers.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "bench_shaders.hpp"

#if FERRY_BENCH_STREAMS
#include <emmintrin.h>
#endif

namespace ferry::tool::bench::hand {
namespace {

/// Each of these stores 16 bytes at a time.
struct PlainStores {
  static void copy(std::byte* to, const std::byte* from) { std::memcpy(to, from, 16); }
  static void put(std::byte* to, std::uint32_t first, std::uint32_t second) {
    const std::array<std::uint32_t, 4> words{first, second};
    std::memcpy(to, words.data(), 16);
  }
  static void finish() {}
};

#if FERRY_BENCH_STREAMS
struct StreamingStores {
  static void copy(std::byte* to, const std::byte* from) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
  }
  static void put(std::byte* to, std::uint32_t first, std::uint32_t second) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to),
                     _mm_set_epi32(0, 0, static_cast<int>(second), static_cast<int>(first)));
  }
  static void finish() { _mm_sfence(); }
};
#else
using StreamingStores = PlainStores;
#endif

template <class T>
void copy_objects(const FrameData& frame, std::byte* to, std::size_t stride) {
  const std::span<const T> objects = frame.as<T>();
  if (stride == sizeof(T)) {
    std::memcpy(to, objects.data(), objects.size_bytes());
    return;
  }
  for (const T& object : objects) {
    std::memcpy(to, &object, sizeof object);
    to += stride;
  }
}

void stream_objects(const FrameData& frame, std::byte* to, std::size_t stride) {
  for (const Object& object : frame.objects) {
    const auto* from = reinterpret_cast<const std::byte*>(&object);
    for (std::size_t at = 0; at < sizeof object; at += 16)
      StreamingStores::copy(to + at, from + at);
    to += stride;
  }
  StreamingStores::finish();
}

/// A vec3 is copied with the four bytes after it, which land in the shader's padding. So every line
/// is written whole.
template <class Stores>
void repack_objects(const FrameData& frame, std::byte* to, std::size_t stride) {
  for (const LooseObject& object : frame.loose) {
    const auto* from = reinterpret_cast<const std::byte*>(&object);
    for (std::size_t at = 0; at < sizeof object.model; at += 16) Stores::copy(to + at, from + at);
    Stores::copy(to + offsetof(PackedObject, tint), from + offsetof(LooseObject, tint));
    Stores::copy(to + offsetof(PackedObject, glow), from + offsetof(LooseObject, glow));
    for (std::size_t column = 0; column < 3; ++column) {
      Stores::copy(to + offsetof(PackedObject, grade) + column * sizeof(glm::vec4),
                   from + offsetof(LooseObject, grade) + column * sizeof(glm::vec3));
    }
    Stores::put(to + offsetof(PackedObject, gain), std::bit_cast<std::uint32_t>(object.gain),
                object.lit ? 1 : 0);
    to += stride;
  }
  Stores::finish();
}

}  // namespace

void stream_bytes(std::byte* to, std::span<const std::byte> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 16) StreamingStores::copy(to + at, &bytes[at]);
  StreamingStores::finish();
}

const Writer copied{Form::object, false, sizeof(Object), copy_objects<Object>};
const Writer streamed{Form::object, true, sizeof(Object), stream_objects};
const Writer repacked{Form::loose,
                      false,
                      sizeof(PackedObject),
                      repack_objects<PlainStores>,
                      bench_shaders::loose_vert,
                      bench_shaders::loose_storage_vert};
const Writer repacked_streamed{Form::loose,
                               true,
                               sizeof(PackedObject),
                               repack_objects<StreamingStores>,
                               bench_shaders::loose_vert,
                               bench_shaders::loose_storage_vert};
const Writer packed_copied{Form::packed,
                           false,
                           sizeof(PackedObject),
                           copy_objects<PackedObject>,
                           bench_shaders::packed_vert,
                           bench_shaders::loose_storage_vert};

}  // namespace ferry::tool::bench::hand
