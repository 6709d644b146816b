// A steady frame allocates nothing, on the heap or on the device.
#include <cstdlib>
#include <new>

#include "fake/lock.hpp"
#include "strict/rig.hpp"

namespace {

/// While it is not null, it counts this thread's allocations outside the driver.
thread_local std::uint64_t* heap_allocations = nullptr;

void count_allocation() {
  if (heap_allocations != nullptr && !ferry::test::fake::is_in_driver) ++*heap_allocations;
}

}  // namespace

#if defined(__clang__) && defined(FERRY_FAKE_UNDER_TSAN)
// That runtime's operator new can't be replaced, but it calls this.
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) { count_allocation(); }
#else
// None is inlined, or GCC takes malloc() and free() for mismatches of new and delete.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  count_allocation();
  return std::malloc(size + 1);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

namespace ferry::test::allocations_test {
namespace {

using SteadyFrames = testing::TestWithParam<std::tuple<Route, bool>>;

INSTANTIATE_TEST_SUITE_P(On, SteadyFrames,
                         testing::Combine(testing::ValuesIn(every_route), testing::Bool()));

TEST_P(SteadyFrames, AllocateNothing) {
  const auto [route, bindless] = GetParam();
  fake::Config config = bindless ? bindless_device() : unmappable_device();
  // The table then takes turns between buffers; else it is staged.
  if (bindless) config.memory_types[0].propertyFlags |= VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  Rig rig(config, pages_of(8192));
  const Pipeline pipeline = rig.program(
      {{uniform_block("camera", {0, 0}, 8), uniform_block("object", object_slot)},
       {uniform_block("material", material_slot, 64), sampled_texture("albedo", albedo_slot)}},
      {per_frame<Camera>("camera"), per_material<Surface>("material"),
       per_draw<Object>("object", route)});
  auto table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  auto list = value_of(rig.context().draw_list(pipeline.program, table));
  constexpr std::uint32_t count = 160;
  const std::array textures{rig.texture(), rig.texture()};
  const auto mesh = [](std::uint32_t i) { return Mesh::vertices(3, i % 2 * 3); };
  std::vector<Object> objects;
  std::vector<RowHandle> rows;
  std::vector<vk::Material> materials;
  for (std::uint32_t i = 0; i < count; ++i) {
    rows.push_back(value_of(table.insert(objects.emplace_back(Object{i}))));
    materials.push_back(value_of(
        rig.context().material(pipeline.program, {{"albedo", textures[i % 2]}}, Surface{i})));
    value_of(list.insert(mesh(i), rows[i], materials[i]));
  }

  const auto record = [&](vk::Recorder& pass, std::uint32_t number) {
    for (std::uint32_t i = number % 4; i < count; i += 4) value_of(table.set(rows[i], {number}));
    pass.upload(list);
    pipeline.use(pass);
    pass.set(Camera{number});
    pass.batch([&](vk::Batch& batch) {
      for (std::uint32_t i = 0; i < count; ++i)
        batch.draw(mesh(i), materials[i], Object{number + i});
      for (std::uint32_t i = 0; i < count; ++i) batch.draw(triangle, table[rows[i]], materials[i]);
      batch.draw_each(triangle, objects, materials[0]);
      batch.draw(list);
      batch.bind("albedo", textures[number % 2]);
      batch.set(Surface{number});
      batch.draw(triangle, Object{number});
    });
  };
  const auto device_allocations = [&] {
    return rig.driver.calls("vkAllocateMemory") + rig.driver.calls("vkCreateDescriptorPool");
  };
  std::array<VkCommandBuffer, 2> in_flight{};
  for (std::uint32_t number = 0; number < 14; ++number) {
    VkCommandBuffer& commands = in_flight[number % 2];
    if (commands != VK_NULL_HANDLE) rig.driver.retire(commands);
    commands = rig.driver.begin();
    const std::uint64_t on_device = device_allocations();
    std::uint64_t on_heap = 0;
    heap_allocations = &on_heap;
    vk::Recorder pass = rig.context().begin_frame(number, FrameNumber{number} - 2).record(commands);
    record(pass, number);
    const auto finished = pass.finish();
    heap_allocations = nullptr;
    value_of(finished);
    EXPECT_EQ(rig.driver.submit(commands).draws.size(), 4 * count + 1);
    // The first shows that both counts work.
    if (number != 0 && number < 8) continue;
    EXPECT_EQ(on_heap == 0, number != 0) << on_heap << " in frame " << number;
    EXPECT_EQ(device_allocations() == on_device, number != 0) << "frame " << number;
  }
  for (VkCommandBuffer commands : in_flight) rig.driver.retire(commands);
}

}  // namespace
}  // namespace ferry::test::allocations_test
