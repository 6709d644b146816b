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

}  // namespace
}  // namespace ferry::test
