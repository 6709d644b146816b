#include "memory/staging_allocator.hpp"

#include <gtest/gtest.h>

#include <array>
#include <list>

#include "random/dice.hpp"
#include "support/results.hpp"

namespace ferry::test {
namespace {

/// Pages that are only copies, each with what the GPU was sent of it.
struct CopySource final : PageSource {
  struct Copy : Page {
    std::vector<std::byte> host;
    mutable std::vector<std::byte> device;
  };

  Result<const Page*> acquire(std::uint32_t size) override {
    Copy& page = pages.emplace_back();
    page.device = page.host = std::vector<std::byte>(size);
    static_cast<Page&>(page) = {.bytes = page.host.data(), .size = size, .is_copy = true};
    return &page;
  }
  void release(const Page& /*page*/) override {}
  Result<std::uint32_t> publish(const Page& page, std::uint32_t begin, std::uint32_t end) override {
    return send(page, begin, {page.bytes + begin, end - begin});
  }
  std::uint32_t send(const Page& page, std::uint32_t offset,
                     std::span<const std::byte> bytes) override {
    EXPECT_EQ(offset % 4, 0);
    std::ranges::copy(bytes, static_cast<const Copy&>(page).device.begin() + offset);
    ++sends;
    return align_up(offset + static_cast<std::uint32_t>(bytes.size()), 4);
  }

  std::list<Copy> pages;
  int sends = 0;
};

class Staging : public testing::Test {
 protected:
  using Earlier = StagingAllocator::Earlier;
  static constexpr std::uint32_t staging_bytes = StagingAllocator::long_area;

  /// Fills a place with its number, and returns the bytes that it wrote.
  std::span<std::byte> write(std::uint32_t size, std::uint32_t alignment,
                             Earlier earlier = Earlier::overwritten) {
    Placement room = allocator.rest_of_area(alignment, max_page_bytes);
    if (room.size < size)
      room =
          value_of(allocator.start_area(size, alignment, max_page_bytes, staging_bytes, earlier));
    allocator.claim(room.offset + size, size);
    return fill({room.page, room.offset, size}, allocator.bytes_at(room.offset));
  }
  std::span<std::byte> fill(const Placement& place, std::byte* bytes) {
    std::fill_n(bytes, place.size, mark(places.size()));
    places.push_back(place);
    return {bytes, place.size};
  }
  static std::byte mark(std::size_t number) { return static_cast<std::byte>(1 + number % 255); }

  void expect_all_sent() {
    value_of(allocator.publish());
    for (std::size_t number = 0; number < places.size(); ++number) {
      const auto& [page, offset, size] = places[number];
      const auto& device = static_cast<const CopySource::Copy*>(page)->device;
      ASSERT_EQ(std::ranges::count(std::span(device).subspan(offset, size), mark(number)), size)
          << number;
    }
  }

  CopySource source;
  MemoryOptions options{.first_page_bytes = 8 * staging_bytes};
  StagingAllocator allocator{source, options};
  std::vector<Placement> places;
};

TEST_F(Staging, ManyWritesTouchOnlyTheStartOfTheirPage) {
  for (std::uint32_t i = 0; i < 6 * staging_bytes / 1024; ++i) write(1024, 16);
  expect_all_sent();
  EXPECT_EQ(source.sends, 6);
  EXPECT_EQ(std::ranges::count(source.pages.front().host, std::byte{0}), 7 * staging_bytes);
}

TEST_F(Staging, AnAreaThatIsKeptOutlastsThoseAfterIt) {
  const std::span<std::byte> kept = write(staging_bytes - 6, 2);
  write(100, 2, Earlier::kept);
  for (int i = 0; i < 3000; ++i) write(1002, 2);
  expect_all_sent();
  EXPECT_EQ(std::ranges::count(kept, mark(0)), kept.size());
}

TEST_F(Staging, EveryByteArrivesWhateverComesBetween) {
  Dice dice(5);
  for (int i = 0; i < 3000; ++i) {
    const std::uint32_t size = 1 + dice.below(dice.one_in(300) ? 2 * staging_bytes : 9000);
    const std::uint32_t alignment = 1 + dice.below(256);
    if (dice.one_in(200)) {
      const Placement rest = value_of(allocator.reserve_unstaged(size, alignment, max_page_bytes));
      allocator.claim(rest.offset + size, size);
      fill({rest.page, rest.offset, size}, rest.bytes());
    } else if (const Placement room = allocator.rest_of_area(16, max_page_bytes);
               room.size >= 64 && dice.one_in(50)) {
      std::array<std::byte, 64> apart{};
      allocator.claim_and_send(room.offset, fill({room.page, room.offset, 64}, apart.data()));
    } else {
      write(size, alignment, dice.one_in(4) ? Earlier::kept : Earlier::overwritten);
    }
    if (dice.one_in(100)) value_of(allocator.publish());
  }
  expect_all_sent();
}

}  // namespace
}  // namespace ferry::test
