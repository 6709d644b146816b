#include "memory/slab_pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <thread>

#include "random/dice.hpp"

namespace ferry::test {
namespace {

/// Takes and frees blocks of every size at random, and fills each with a mark that must last.
void churn(SlabPool& pool, std::uint32_t seed) {
  Dice dice(seed);
  std::vector<std::pair<std::span<std::byte>, std::byte>> held;
  const auto free_one = [&] {
    std::swap(held[dice.below(static_cast<std::uint32_t>(held.size()))], held.back());
    const auto [block, mark] = held.back();
    EXPECT_EQ(std::ranges::count(block, mark), block.size());
    pool.free(block.data(), block.size());
    held.pop_back();
  };
  for (int round = 0; round < 4; ++round) {
    for (int i = 0; i < 20'000; ++i) {
      const std::size_t size = dice.below(SlabPool::largest_block + 40);
      const std::span block(static_cast<std::byte*>(pool.allocate(size)), size);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block.data()) % alignof(std::max_align_t), 0);
      std::ranges::fill(block, held.emplace_back(block, std::byte(dice.below(256))).second);
      if (dice.one_in(3)) free_one();
    }
    for (const std::size_t left = round == 3 ? 0 : dice.below(300); held.size() > left;) free_one();
  }
}

constexpr std::size_t block_sizes = SlabPool::largest_block / SlabPool::alignment;

TEST(Slabs, KeepEveryBlockApartAndGoBackWhenEmpty) {
  SlabPool pool;
  churn(pool, 1);
  EXPECT_EQ(pool.slabs(), block_sizes);
}

TEST(Slabs, ServeSeveralThreads) {
  SlabPool pool;
  std::thread other([&] { churn(pool, 2); });
  churn(pool, 3);
  other.join();
  EXPECT_EQ(pool.slabs(), block_sizes);
}

TEST(Slabs, FillTheirGapsBeforeAnotherIsTaken) {
  constexpr std::size_t size = 100;
  SlabPool pool;
  std::vector<SlabVector<std::byte>> blocks(10'000, SlabVector<std::byte>(size, pool));
  const std::size_t slabs = pool.slabs();
  EXPECT_GE(slabs * SlabPool::slab_bytes, blocks.size() * size) << "a copy stays in the pool";
  EXPECT_LE(slabs * SlabPool::slab_bytes, blocks.size() * size * 5 / 4);
  for (std::size_t i = 0; i < blocks.size(); i += 2) blocks[i] = SlabVector<std::byte>(pool);
  for (std::size_t i = 0; i < blocks.size(); i += 2) blocks[i].resize(size);
  EXPECT_EQ(pool.slabs(), slabs);
}

}  // namespace
}  // namespace ferry::test
