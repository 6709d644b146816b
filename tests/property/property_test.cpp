// Random structs fill random blocks on every route, and both stages draw every number they read.
// A failure names its seed: FERRY_FIRST_SEED=n FERRY_SEEDS=1 runs that one alone.
#include <ferry/layout/packing_rules.hpp>
#include <ferry/shader/shader.hpp>

#include <set>

#include "property/glsl_block.hpp"
#include "random/carrier.hpp"
#include "random/random_type.hpp"
#include "vulkan/rig.hpp"

namespace ferry::test {
namespace {

constexpr std::uint64_t usual_seed_count = 16;
constexpr std::uint32_t draw_count = 8;
static_assert(draw_count * GlslBlock::words_per_draw == Picture::width * Picture::height);
static_assert(Picture::width == 16 && Picture::height == 64, "the vertex shader assumes these");

/// A second block, which shares a record with the random one on the batch route.
struct Guard {
  std::uint32_t word;
};
FERRY_FIELDS(Guard, word);

struct Plan {
  TypeOptions type;
  BlockOptions block;
  CompileOptions compile;
  /// Whether the guard is an argument of each draw, or is set once.
  bool guard_per_draw = false;
};

/// The low bits of the seed choose what a short run must not miss.
Plan plan_for(std::uint64_t seed, Dice& dice, const gpu::Device& device) {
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
               .sequence = block.kind == BlockKind::storage && seed % 32 != 27};
  if (!block.varies || dice.one_in(6)) plan.type.padded_for = block.packing;
  return plan;
}

using Draws = std::function<void(vk::Commands&, const Mesh&, const RandomValue&, const Guard*)>;

class Case {
 public:
  Case(std::uint64_t seed, const gpu::Device& device)
      : dice_(seed),
        plan_(plan_for(seed, dice_, device)),
        type_(dice_, plan_.type),
        glsl_(dice_, type_.host(), plan_.block),
        slot_(plan_.block.kind == BlockKind::push ? push_slot : Slot{0, 1}) {}

  /// Adds what it tried to `seen`.
  void run(std::set<std::string>& seen) {
    SCOPED_TRACE("\n" + describe(type_.host()) + glsl_.vertex_source() + "\ncompiled for " +
                 std::string(plan_.compile.target) + (plan_.compile.optimize ? ", optimised" : "") +
                 (plan_.compile.debug == DebugInfo::stripped ? ", stripped" : ""));
    try {
      with_carrier(type_.host(), [&]<class C>(Tag<C>) {
        declaration_ = per_draw<C>(slot_);
        draw_ = [](auto& pass, const Mesh& mesh, const RandomValue& value, const Guard* guard) {
          guard != nullptr ? pass.draw(mesh, C(value), *guard) : pass.draw(mesh, C(value));
        };
      });
      run_routes(seen);
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }

 private:
  void run_routes(std::set<std::string>& seen) {
    const auto code = [&](Stage stage, const std::string& source) {
      const bool stripped = plan_.compile.debug == DebugInfo::stripped;
      return ShaderCode(compile(stage, source, plan_.compile), "",
                        stripped ? Language::glsl : Language::detect);
    };
    const ShaderCode vertex = code(Stage::vertex, glsl_.vertex_source());
    const ShaderCode fragment = code(Stage::fragment, glsl_.fragment_source());
    const ShaderType block = *value_of(Shader::read(vertex)).resources().find(slot_)->block;
    if (!plan_.block.varies) {
      EXPECT_TRUE(same_layout(value_of(lay_out(type_.host(), plan_.block.packing)), block))
          << "lay_out() disagrees with the compiler";
    }
    const bool verbatim = value_of(CopyPlan::match(*declaration_.type, block)).is_verbatim();

    Rig rig;
    for (const Route route : every_route) {
      SCOPED_TRACE(to_string(route));
      declaration_.route = route;
      const bool shares_record = plan_.guard_per_draw && route == Route::batch;
      const auto program = rig.context().program(
          DrawnBy::ferry, {vertex, fragment},
          {declaration_, per_draw<Guard>(Slot{0, plan_.block.guard_binding},
                                         shares_record ? Route::batch : Route::uniform)});
      if (!can_serve(rig, route, block)) {
        expect_error(program, ErrorCode::route_unavailable);
        continue;
      }
      draw_and_check(rig, rig.pipeline(program), shares_record);
      if (testing::Test::HasFailure()) return;
      seen.insert(std::string(to_string(route)) + (verbatim ? " verbatim" : " repacked"));
    }
  }

  [[nodiscard]] bool can_serve(const Rig& rig, Route route, const ShaderType& block) const {
    const BlockKind kind = plan_.block.kind;
    if (route == Route::batch) return kind != BlockKind::storage;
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

  /// Half of the draws are in a batch. In each half, the first takes the general path and opens the
  /// lane for the others.
  void draw_and_check(Rig& rig, const Pipeline& pipeline, bool guard_changes) {
    const auto word_count = static_cast<std::uint32_t>(glsl_.words().size()) + 1;
    std::vector<RandomValue> values;
    std::vector<Guard> guards;
    for (std::uint32_t i = 0; i < draw_count; ++i) {
      values.emplace_back(dice_, type_.host());
      guards.push_back({0xC0DE0000 + (guard_changes ? i : 0)});
    }
    const auto draw_half = [&](vk::Commands& pass, std::uint32_t first) {
      for (std::uint32_t i = first; i < first + draw_count / 2; ++i) {
        draw_(pass, Mesh::vertices(3 * word_count, 3 * i * GlslBlock::words_per_draw), values[i],
              plan_.guard_per_draw ? &guards[i] : nullptr);
      }
    };
    const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
      pipeline.use_in(pass);
      if (!plan_.guard_per_draw) pass.set(guards.front());
      pass.batch([&](vk::Batch& batch) { draw_half(batch, 0); });
      pipeline.use_in(pass);
      draw_half(pass, draw_count / 2);
    });
    ASSERT_EQ(picture.counts().draws, draw_count);

    if (!pixels_are_drawn()) return;
    for (std::uint32_t draw = 0; draw < draw_count; ++draw) {
      for (std::uint32_t i = 0; i < word_count; ++i) {
        const bool is_guard = i + 1 == word_count;
        const std::uint32_t word = is_guard ? guards[draw].word : glsl_.words()[i].in(values[draw]);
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
  BlockDeclaration declaration_;
  Draws draw_;
};

TEST(Property, EveryNumberOfARandomStructArrivesOnEveryRoute) {
  const gpu::Device& device = shared_device(DeviceKind::full).device->gpu();
  const std::vector<std::uint64_t> all = seeds(usual_seed_count);
  std::set<std::string> seen;
  for (const std::uint64_t seed : all) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Case(seed, device).run(seen);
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

}  // namespace
}  // namespace ferry::test
