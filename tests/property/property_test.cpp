// Random structs fill random blocks on every route, and both stages draw every number they read.
// A failure names its seed: FERRY_FIRST_SEED=n FERRY_SEEDS=1 runs that one alone.
#include <ferry/layout/packing_rules.hpp>
#include <ferry/shader/shader.hpp>

#include <set>

#include "property/fillers.hpp"
#include "property/glsl_block.hpp"
#include "random/carrier.hpp"
#include "random/random_type.hpp"

namespace ferry::test {
namespace {

constexpr std::uint64_t usual_seed_count = 16;
constexpr std::uint32_t draw_count = 8;
static_assert(draw_count * GlslBlock::words_per_draw == Picture::width * Picture::height);
static_assert(Picture::width == 16 && Picture::height == 64, "the vertex shader assumes these");

struct Plan {
  TypeOptions type;
  BlockOptions block;
  CompileOptions compile;
  /// Whether the guard is an argument of each draw, or is set once.
  bool guard_per_draw = false;
};

/// The low bits of the seed choose what a short run must not miss.
Plan plan_for(std::uint64_t seed, Dice& dice, const gpu::Device& device, bool enums) {
  Plan plan;
  BlockOptions& block = plan.block;
  if (seed % 8 == 3) block.kind = BlockKind::storage;
  if (seed % 8 == 6) block.kind = BlockKind::push;
  if (device.scalar_block_layout()) {
    block.packing = dice.pick({Packing::std140, Packing::std140, Packing::std430, Packing::scalar});
  }
  block.varies = seed % 4 != 0;
  block.wide = device.features().shaderFloat64 && device.features().shaderInt64 && dice.one_in(3);
  block.narrow = device.small_numbers() && block.kind != BlockKind::push && dice.one_in(3);
  block.guard_binding = dice.pick({0U, 2U});
  plan.guard_per_draw = dice.one_in(2);

  plan.compile.debug = dice.pick({DebugInfo::names, DebugInfo::names, DebugInfo::stripped});
  plan.compile.optimize = dice.one_in(4);
  if (device.api_version() >= VK_API_VERSION_1_3 && dice.one_in(3))
    plan.compile.target = "vulkan1.3";
  block.rearranges = block.varies && plan.compile.debug != DebugInfo::stripped;

  plan.type = {.numbers = block.kind == BlockKind::push ? 12 : dice.pick({6U, 16U, 32U, 60U}),
               .wide = block.wide,
               .halves = block.narrow,
               .enums = enums,
               .sequence = block.kind == BlockKind::storage && seed % 32 != 27};
  if (!block.varies || dice.one_in(6)) plan.type.padded_for = block.packing;
  return plan;
}

struct NamedFiller {
  const char* name;
  Filler filler;
  bool needs_paths;
};
constexpr std::array<NamedFiller, 4> untyped_fillers{{{"a Type", fill_by_type, false},
                                                      {"a type in C", fill_by_c_type, false},
                                                      {"paths", fill_by_paths, true},
                                                      {"paths in C", fill_by_c_paths, true}}};

class Case {
 public:
  Case(std::uint64_t seed, const gpu::Device& device, bool enums)
      : dice_(seed),
        plan_(plan_for(seed, dice_, device, enums)),
        type_(dice_, plan_.type),
        glsl_(dice_, type_.host(), plan_.block),
        slot_(plan_.block.kind == BlockKind::push ? push_slot : Slot{0, 1}) {}

  /// Fills the block from a C++ struct on every route, and adds what it tried to `seen`.
  void run_typed(std::set<std::string>& seen) {
    traced([&] {
      if (!plan_.block.varies) {
        EXPECT_TRUE(same_layout(value_of(lay_out(type_.host(), plan_.block.packing)), block_))
            << "lay_out() disagrees with the compiler";
      }
      bool verbatim = false;
      with_carrier(type_.host(), [&]<class C>(Tag<C>) {
        verbatim = value_of(CopyPlan::match(host_type<C>, block_)).is_verbatim();
      });
      CRig rig;
      for (const Route route : every_route) {
        if (fill(rig, fill_by_struct, route))
          seen.insert(std::string(to_string(route)) + (verbatim ? " verbatim" : " repacked"));
        if (testing::Test::HasFailure()) return;
      }
    });
  }

  /// Fills it in each of the other ways that suit it, on a route that `turn` picks.
  void run_untyped(std::uint64_t turn, std::set<std::string>& seen) {
    traced([&] {
      CRig rig;
      std::vector<Route> routes;
      std::ranges::copy_if(every_route, std::back_inserter(routes),
                           [&](Route route) { return can_serve(rig.rig, route, block_); });
      const bool has_paths = !plan_.type.sequence && plan_.compile.debug != DebugInfo::stripped;
      for (const auto& [name, filler, needs_paths] : untyped_fillers) {
        SCOPED_TRACE(name);
        if (routes.empty() || (needs_paths && !has_paths)) continue;
        if (fill(rig, filler, routes[turn++ % routes.size()])) seen.insert(name);
        if (testing::Test::HasFailure()) return;
      }
    });
  }

 private:
  /// Compiles the shaders, and runs `body` with them and the struct in each failure's message.
  void traced(const std::function<void()>& body) {
    const bool stripped = plan_.compile.debug == DebugInfo::stripped;
    SCOPED_TRACE("\n" + describe(type_.host()) + glsl_.vertex_source() + "\ncompiled for " +
                 std::string(plan_.compile.target) + (plan_.compile.optimize ? ", optimised" : "") +
                 (stripped ? ", stripped" : ""));
    const auto code = [&](Stage stage, const std::string& source) {
      return ShaderCode(compile(stage, source, plan_.compile), "",
                        stripped ? Language::glsl : Language::detect);
    };
    try {
      stages_ = {code(Stage::vertex, glsl_.vertex_source()),
                 code(Stage::fragment, glsl_.fragment_source())};
      block_ = *value_of(Shader::read(stages_.front())).resources().find(slot_)->block;
      body();
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }

  /// Returns whether the route could serve the block.
  bool fill(CRig& rig, Filler filler, Route route) {
    SCOPED_TRACE(to_string(route));
    const bool shares_record = plan_.guard_per_draw && route == Route::batch;
    Job job{.type = type_.host(),
            .stages = stages_,
            .slot = slot_,
            .route = route,
            .guard_slot = {0, plan_.block.guard_binding},
            .guard_route = shares_record ? Route::batch : Route::uniform,
            .guard_per_draw = plan_.guard_per_draw};
    for (std::uint32_t i = 0; i < draw_count; ++i) {
      job.meshes.push_back(Mesh::vertices(3 * word_count(), 3 * i * GlslBlock::words_per_draw));
      job.values.emplace_back(dice_, type_.host());
      job.guards.push_back({0xC0DE0000 + (shares_record ? i : 0)});
    }
    const Result<Picture> picture = filler(rig, job);
    if (!can_serve(rig.rig, route, block_)) {
      expect_error(picture, ErrorCode::route_unavailable);
      return false;
    }
    check(value_of(picture), job);
    return true;
  }

  /// The guard's is the last.
  [[nodiscard]] std::uint32_t word_count() const {
    return static_cast<std::uint32_t>(glsl_.words().size()) + 1;
  }

  [[nodiscard]] bool can_serve(const Rig& rig, Route route, const ShaderType& block) const {
    const BlockKind kind = plan_.block.kind;
    const ShaderType& last = block.members.back().type;
    const bool ends_in_array = last.kind == ShaderType::Kind::array && last.count == 0;
    if (route == Route::batch) return kind != BlockKind::storage || ends_in_array;
    if (route == Route::push) {
      return kind != BlockKind::storage && !glsl_.has_small_numbers() &&
             block.size() <= rig.device().limits().maxPushConstantsSize;
    }
    if (route == Route::inline_block) {
      return kind == BlockKind::uniform && rig.has(route) &&
             block.size() <= rig.context().limits().inline_blocks.max_block_bytes;
    }
    return kind != BlockKind::push && rig.has(route);
  }

  void check(const Picture& picture, const Job& job) const {
    if (!pixels_are_drawn()) return;
    for (std::uint32_t draw = 0; draw < draw_count; ++draw) {
      for (std::uint32_t i = 0; i < word_count(); ++i) {
        const bool is_guard = i + 1 == word_count();
        const std::uint32_t word =
            is_guard ? job.guards[draw].word : glsl_.words()[i].in(job.values[draw]);
        const auto low = static_cast<float>(word & 0xFFFF);
        const auto high = static_cast<float>(word >> 16);
        ASSERT_EQ(picture.pixels[draw * GlslBlock::words_per_draw + i],
                  (Pixel{low, high, low, high}))
            << "draw " << draw << ": " << (is_guard ? "guard.word" : glsl_.words()[i].read);
      }
    }
  }

  Dice dice_;
  Plan plan_;
  RandomType type_;
  GlslBlock glsl_;
  Slot slot_;
  std::vector<ShaderCode> stages_;
  ShaderType block_;
};

TEST(Property, EveryNumberOfARandomStructArrivesOnEveryRoute) {
  const gpu::Device& device = shared_device(DeviceKind::full).device->gpu();
  const std::vector<std::uint64_t> all = seeds(usual_seed_count);
  std::set<std::string> seen;
  for (const std::uint64_t seed : all) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Case(seed, device, true).run_typed(seen);
    if (HasFailure()) return;
  }
  if (all.size() < usual_seed_count) return;
  const Rig rig;
  for (const Route route : every_route) {
    if (!rig.has(route)) continue;
    for (const char* packing : {" verbatim", " repacked"}) {
      EXPECT_TRUE(seen.contains(std::string(to_string(route)) + packing))
          << "no seed tried " << to_string(route) << packing;
    }
  }
}

TEST(Property, EveryNumberArrivesThroughRunTimeTypesPathsAndC) {
  const gpu::Device& device = shared_device(DeviceKind::full).device->gpu();
  const std::vector<std::uint64_t> all = seeds(usual_seed_count);
  std::set<std::string> seen;
  for (const std::uint64_t seed : all) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Case(seed, device, false).run_untyped(seed, seen);
    if (HasFailure()) return;
  }
  EXPECT_TRUE(all.size() < usual_seed_count || seen.size() == untyped_fillers.size())
      << "only these were tried: " << testing::PrintToString(seen);
}

}  // namespace
}  // namespace ferry::test
