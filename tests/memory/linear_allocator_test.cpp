#include "memory/linear_allocator.hpp"

#include <gmock/gmock.h>

#include <list>
#include <map>
#include <random>

#include "random/dice.hpp"
#include "support/results.hpp"

namespace ferry::test {
namespace {

using testing::ElementsAre;

/// Pages without bytes, up to a total.
struct CountingSource final : PageSource {
  Result<const Page*> acquire(std::uint32_t size) override {
    if (size > room) return Error{ErrorCode::over_budget, "no room"};
    room -= size;
    return &pages.emplace_back(Page{++acquired, nullptr, size});
  }
  void release(const Page& page) override {
    room += page.size;
    pages.remove_if([&](const Page& other) { return &other == &page; });
  }
  Result<std::uint32_t> publish(const Page&, std::uint32_t begin, std::uint32_t end) override {
    published.emplace_back(begin, end);
    return (end + 63) / 64 * 64;
  }

  [[nodiscard]] std::vector<std::uint32_t> sizes() const {
    std::vector<std::uint32_t> all;
    for (const Page& page : pages) all.push_back(page.size);
    return all;
  }

  std::list<Page> pages;
  std::uint64_t room = UINT32_MAX;
  std::uint64_t acquired = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> published;
};

class Chain : public testing::Test {
 protected:
  void allocate(std::uint32_t size, int times = 1) {
    for (int i = 0; i < times; ++i) value_of(chain.allocate(size, 16));
  }

  CountingSource source;
  MemoryOptions options{.first_page_bytes = 1024, .largest_page_bytes = 4096};
  LinearAllocator chain{source, options};
};

TEST_F(Chain, PagesDoubleUpToTheLargestAndALargerBlockGetsItsOwn) {
  allocate(1024, 1 + 2 + 4 + 4);
  allocate(5000);
  EXPECT_THAT(source.sizes(), ElementsAre(1024, 2048, 4096, 4096, 8192));
}

TEST_F(Chain, NearTheBudgetAPageIsNoLargerThanItMustBe) {
  source.room = 2048;
  allocate(1024, 2);
  EXPECT_THAT(source.sizes(), ElementsAre(1024, 1024));
  expect_error(chain.allocate(1, 1), ErrorCode::over_budget);
}

TEST_F(Chain, EachByteIsPublishedOnceAndLaterWritesAvoidItsAtom) {
  allocate(100);
  value_of(chain.publish());
  value_of(chain.publish());
  EXPECT_EQ(value_of(chain.allocate(10, 4)).offset, 128);
  value_of(chain.publish());
  EXPECT_THAT(source.published, ElementsAre(std::pair(0, 100), std::pair(128, 138)));
}

TEST_F(Chain, AFrameStartsInAPageThatWouldHaveHeldTheLast) {
  for (const Tick now : {1U, 2U}) {
    allocate(1024, 4);
    chain.rewind(now);
  }
  chain.trim(2);
  EXPECT_THAT(source.sizes(), ElementsAre(4096));
  EXPECT_EQ(source.acquired, 3);
}

TEST_F(Chain, ALightFrameLetsASpikesPagesGo) {
  allocate(100'000);
  allocate(1024, 40);
  chain.rewind(1);
  for (const Tick now : {2U, 3U}) {
    allocate(16);
    chain.rewind(now);
  }
  chain.trim(3);
  EXPECT_THAT(source.sizes(), ElementsAre(1024));
}

TEST_F(Chain, RandomPlacesAreAlignedApartAndTheSameAfterARewind) {
  const auto frame = [&] {
    std::mt19937 random(7);
    std::map<std::uint64_t, std::uint32_t> ends;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> places;
    for (int i = 0; i < 2000; ++i) {
      const auto size = static_cast<std::uint32_t>(1 + random() % (i % 100 == 0 ? 9000 : 300));
      const auto alignment = static_cast<std::uint32_t>(1 + random() % 256);
      const Placement place = value_of(chain.allocate(size, alignment));
      EXPECT_EQ(place.offset % alignment, 0);
      EXPECT_GE(place.offset, ends[place.page->id]);
      ends[place.page->id] = place.offset + size;
      EXPECT_LE(place.offset + size, place.page->size);
      places.emplace_back(place.page->id, place.offset);
    }
    chain.rewind(0);
    return places;
  };
  frame();
  frame();
  const auto first = frame();
  const std::uint64_t pages = source.acquired;
  EXPECT_EQ(frame(), first);
  EXPECT_EQ(source.acquired, pages);
}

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
  using Earlier = LinearAllocator::Earlier;
  static constexpr std::uint32_t staging_bytes = LinearAllocator::long_staging;

  /// Fills a place with its number, and returns the bytes that it wrote.
  std::span<std::byte> write(std::uint32_t size, std::uint32_t alignment,
                             Earlier earlier = Earlier::overwritten) {
    Placement room = allocator.rest_of_staging(alignment, max_page_bytes);
    if (room.size < size)
      room = value_of(
          allocator.restart_staging(size, alignment, max_page_bytes, staging_bytes, earlier));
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
  LinearAllocator allocator{source, options};
  std::vector<Placement> places;
};

TEST_F(Staging, ALongRowTouchesOnlyTheStartOfItsPage) {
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
      allocator.stop_staging();
      const Placement place = value_of(allocator.allocate(size, alignment));
      fill(place, place.bytes());
    } else if (const Placement room = allocator.rest_of_staging(16, max_page_bytes);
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
