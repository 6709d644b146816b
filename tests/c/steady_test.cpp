// Counts the shared library's allocations, which it makes through this program's operator new.
#include <cstdlib>
#include <new>

#include "c/scene.hpp"

namespace {
thread_local std::uint64_t allocations = 0;
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(std::max<std::size_t>(size, 1));
}
void* operator new(std::size_t size) {
  if (void* const memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
// If these were inlined, GCC would see free() of what came from operator new, and warn.
FERRY_DETAIL_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
FERRY_DETAIL_NOINLINE void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

// LeakSanitizer can't see past this operator new, and so would take the driver's leaks for ferry's.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return 1; }

namespace ferry::test::steady_test {
namespace {

using CSteady = CScene;

// These draws merge, so they reach neither the driver nor the validation layer, which allocate.
TEST_F(CSteady, NoDrawAllocates) {
  const CPipeline made = usual_pipeline(FERRY_ROUTE_BATCH);
  const auto object = c_id(made.layout(), "object");
  const std::uint64_t at_first = allocations;
  const auto material = c_material(made.layout());
  ASSERT_GT(allocations, at_first) << "the library's allocations are not counted";

  const auto draw_each_way = [&](FerryRecorder* pass, std::int32_t row) {
    const CObject value{{1, 2, 3}, row};
    const FerryArgument argument{object.get(), &value, sizeof value};
    draw(pass, nullptr, object, value);
    draw(pass, material.get(), object, value);
    ferry_draw_with(pass, c_triangle, &argument, 1);
    ferry_set(pass, path("object.row"), FERRY_I32, &row, 1);
    ferry_draw(pass, c_triangle, nullptr, nullptr, nullptr, 0);
  };
  std::uint64_t in_draws = 0;
  for (int frame = 0; frame < 3; ++frame) {
    const Picture picture = batch(made, [&](FerryRecorder* pass) {
      set_time(pass, 9);
      ferry_set_material(pass, material.get());
      draw_each_way(pass, 0);
      const std::uint64_t before = allocations;
      for (std::int32_t row = 1; row < 50; ++row) draw_each_way(pass, row);
      in_draws = allocations - before;
    });
    EXPECT_EQ(counts().draws, 200);
    EXPECT_EQ(picture.row(49), (Row{{0, 0, 0, 9}}));
  }
  EXPECT_EQ(in_draws, 0);
}

}  // namespace
}  // namespace ferry::test::steady_test
