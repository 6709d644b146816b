#include "corpus/comparison.hpp"

#include <ferry/layout/copy_plan.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "corpus/generated_values.hpp"
#include "gpu/commands.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test {
namespace {

/// Room for the value of the `Index`th block that moves.
template <std::size_t Index>
struct Value {
  std::array<std::byte, 16384> bytes;
};

}  // namespace
}  // namespace ferry::test

/// A host describes its types at compile time. These are described anew for each shader.
template <std::size_t Index>
ferry::HostType ferry::host_type<ferry::test::Value<Index>>{};

namespace ferry::test {
namespace {

constexpr std::size_t most_blocks = 3;
constexpr std::uint32_t draw_count = 6;
constexpr std::uint32_t seeds = 6;
/// Fewer pixels than this could be chance.
constexpr std::size_t visible = 8;

template <class T>
T drawable(Result<T> result) {
  if (!result) throw Undrawable(result.error().message);
  return *std::move(result);
}

/// Sums that are not finite hide what went into them, so they count as blank.
Picture finite(Picture picture) {
  for (float& number : picture.numbers) number = std::isfinite(number) ? number : 0;
  return picture;
}

/// The indices of some of a pair's blocks.
using Blocks = std::vector<std::size_t>;

class Pair {
 public:
  Pair(StandIns& stand_ins, std::vector<ShaderCode> code)
      : stand_ins_(stand_ins),
        context_(stand_ins.adopt()),
        code_(std::move(code)),
        target_(stand_ins.device(),
                {{Picture::side, Picture::side}, VK_FORMAT_R32G32B32A32_SFLOAT}) {
    for (const ShaderCode& stage : code_) {
      stages_.push_back(drawable(Shader::read(stage)));
      all_ = drawable(merge(all_, stages_.back().resources()));
    }
    if (stages_[0].stage() != Stage::vertex || stages_[1].stage() != Stage::fragment)
      throw Undrawable("it is not a vertex and a fragment shader");
    choose_blocks();
    for (const Shader& shader : stages_) {
      stand_ins.require_features_for(shader);
      if (!spirv_val(shader.words()).empty()) throw Undrawable("spirv-val refuses it");
    }
    geometry_ = stand_ins.geometry_for(stages_[0]);
    make_objects();
    original_.emplace(pipeline_for(drawable(program({}, Route::uniform))));
    if (const std::string said = stand_ins.complaints(); !said.empty()) throw Undrawable(said);
    if (is_rewritten(original_->program)) throw std::logic_error("the reference was rewritten");
  }

  std::vector<Comparison> compare_all() {
    std::vector<Comparison> done;
    Blocks batched;
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      if (compare({block}, Route::batch, done)) batched.push_back(block);
      if (blocks_[block]->slot != push_slot) compare({block}, Route::push, done);
    }
    if (batched.size() > 1) compare(batched, Route::batch, done);
    return done;
  }

 private:
  struct Pipeline {
    vk::Program program;
    gpu::Owned<VkPipeline> handle;
  };

  struct Object {
    Slot slot;
    std::uint32_t element;
    vk::HostObject object;
  };

  /// The push block comes first, since nothing but ferry could fill it.
  void choose_blocks() {
    if (const Resource* pushed = all_.find(push_slot)) blocks_.push_back(pushed);
    for (const Resource& each : all_.resources) {
      if (each.kind == ResourceKind::uniform_block && each.used_in != 0 && each.count == 1 &&
          each.block->size() <= sizeof(Value<0>) && blocks_.size() < most_blocks)
        blocks_.push_back(&each);
    }
    if (blocks_.empty()) throw Undrawable("it has no block to move");
    constexpr std::array<std::string_view, most_blocks> names{"first", "second", "third"};
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      *types_[i] = mirror_.of(*blocks_[i]->block);
      types_[i]->name = names[i];
      types_[i]->size = sizeof(Value<0>);
      plans_.push_back(drawable(CopyPlan::match(*types_[i], *blocks_[i]->block)));
    }
  }

  void make_objects() {
    std::minstd_rand random(1);
    for (const Resource& each : all_.resources) {
      if (each.used_in == 0 || std::ranges::count(blocks_, &each) != 0) continue;
      if (each.writable_in != 0) throw Undrawable("it may write to a buffer");
      for (std::uint32_t element = 0; element < each.count; ++element) {
        if (each.block)
          buffers_.push_back(gpu::Buffer::host_copy(
              stand_ins_.device(), generate(*each.block, random),
              VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
        objects_.push_back(
            {each.slot, element,
             each.block ? vk::Buffer{buffers_.back().handle()}
                        : stand_ins_.object_for(stages_, each, each.slot.binding + element)});
      }
    }
  }

  [[nodiscard]] Result<vk::Program> program(const Blocks& moved, Route route) const {
    std::vector<BlockDeclaration> declared;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const Route as_written = blocks_[i]->slot == push_slot ? Route::push : Route::uniform;
      declared.push_back({"", blocks_[i]->slot, types_[i], Frequency::per_draw,
                          std::ranges::count(moved, i) != 0 ? route : as_written});
    }
    return context_.program(DrawnBy::ferry, code_, declared);
  }

  [[nodiscard]] bool is_rewritten(const vk::Program& made) const {
    return std::ranges::any_of(stages_, [&](const Shader& shader) {
      return !std::ranges::equal(shader.words(), made.spirv(shader.stage()));
    });
  }

  [[nodiscard]] Pipeline pipeline_for(const vk::Program& made) const {
    const auto stage = [&](VkShaderStageFlagBits flag, Stage which) {
      return gpu::ShaderStage{flag, made.spirv(which), made.entry_point(which)};
    };
    // Adding keeps each draw in sight, even if all cover the same pixels.
    return {made,
            gpu::make_pipeline(stand_ins_.device(), target_,
                               {.stages = {stage(VK_SHADER_STAGE_VERTEX_BIT, Stage::vertex),
                                           stage(VK_SHADER_STAGE_FRAGMENT_BIT, Stage::fragment)},
                                .layout = made.layout(),
                                .bindings = geometry_.bindings,
                                .attributes = geometry_.attributes,
                                .blend = gpu::Blend::add})};
  }

  template <std::size_t Index>
  void set_value(vk::Batch& batch, std::uint32_t seed) const {
    if (Index >= blocks_.size()) return;
    std::minstd_rand random((seed * most_blocks + Index + 1) * 7919);
    Value<Index> value{};
    plans_[Index].unpack(generate(*blocks_[Index]->block, random).data(), &value);
    batch.set(blocks_[Index]->slot, value);
  }

  void record(vk::Batch& batch, const Blocks& changing, std::uint32_t seed) const {
    for (const Object& each : objects_) batch.bind(each.slot, each.object, each.element);
    if (!geometry_.bindings.empty()) batch.vertex_buffer(0, geometry_.buffer.handle());
    for (std::uint32_t draw = 0; draw < draw_count; ++draw) {
      const auto seed_of = [&](std::size_t block) {
        return seed * draw_count + (std::ranges::count(changing, block) != 0 ? draw : 0);
      };
      set_value<0>(batch, seed_of(0));
      set_value<1>(batch, seed_of(1));
      set_value<2>(batch, seed_of(2));
      // Two meshes make an indirect draw of instances. Without inputs, a shader may know 3
      // vertices.
      constexpr std::uint32_t half = Geometry::vertices / 2;
      batch.draw(geometry_.bindings.empty()
                     ? Mesh::vertices(3)
                     : Mesh::vertices(half, draw < draw_count / 2 ? 0 : half));
    }
  }

  /// Throws Undrawable, before the driver runs anything that the validation layer objects to.
  Picture draw(const Pipeline& pipeline, const Blocks& changing, std::uint32_t seed) {
    gpu::Commands commands(stand_ins_.device());
    VkCommandBuffer cmd = commands.begin();
    ++frame_;
    vk::Recorder pass = context_.begin_frame(frame_, frame_ - 1).record(cmd);
    target_.begin(cmd);
    pass.use(pipeline.program, pipeline.handle.get());
    pass.batch([&](vk::Batch& batch) { record(batch, changing, seed); });
    gpu::Target::end(cmd);
    draw_calls_ = drawable(pass.finish()).draw_calls;
    if (const std::string said = stand_ins_.complaints(); !said.empty()) throw Undrawable(said);
    commands.submit();
    commands.wait();
    const auto bytes = target_.read_pixels(4 * sizeof(float));
    Picture picture{std::vector<float>(bytes.size() / sizeof(float))};
    std::memcpy(picture.numbers.data(), bytes.data(), bytes.size());
    return picture;
  }

  /// False if ferry declines.
  bool compare(const Blocks& moved, Route route, std::vector<Comparison>& done) {
    const auto made = program(moved, route);
    if (!made && made.error().code == ErrorCode::route_unavailable) return false;
    Comparison& result = done.emplace_back(Comparison{route});
    for (const std::size_t block : moved) result.blocks += " " + to_string(*blocks_[block]);
    const Picture blank{std::vector<float>(std::size_t{4} * Picture::side * Picture::side)};
    std::uint32_t seed = 0;
    while (!result.conclusive && seed < seeds) {
      result.original = draw(*original_, moved, ++seed);
      const Picture seen = finite(result.original);
      result.conclusive = seen.distance(blank) >= visible &&
                          seen.distance(finite(draw(*original_, {}, seed))) >= visible;
    }
    try {
      result.rewritten = draw(pipeline_for(drawable(made)), moved, seed);
      result.faults = stand_ins_.complaints();
      if (const std::size_t pixels = result.original.distance(result.rewritten); pixels != 0)
        result.faults += std::to_string(pixels) + " pixels differ, by up to " +
                         std::to_string(result.original.largest_difference(result.rewritten)) +
                         "\n";
      if (result.conclusive && route == Route::batch && draw_calls_ > 2)
        result.faults += "the draws did not merge\n";
      if (result.conclusive && !is_rewritten(*made)) result.faults += "nothing was rewritten\n";
    } catch (const Undrawable& refusal) {
      result.faults = refusal.what();
    }
    return true;
  }

  StandIns& stand_ins_;
  vk::Context context_;
  std::vector<ShaderCode> code_;
  gpu::Target target_;
  std::vector<Shader> stages_;
  Interface all_;
  /// Those that ferry fills. The others are buffers among the objects.
  std::vector<const Resource*> blocks_;
  Mirror mirror_;
  std::array<HostType*, most_blocks> types_{&host_type<Value<0>>, &host_type<Value<1>>,
                                            &host_type<Value<2>>};
  std::vector<CopyPlan> plans_;
  Geometry geometry_;
  std::vector<gpu::Buffer> buffers_;
  std::vector<Object> objects_;
  std::optional<Pipeline> original_;
  FrameNumber frame_ = 0;
  /// Of the last picture.
  std::uint64_t draw_calls_ = 0;
};

/// Relative, for numbers above 1.
float difference(float one, float another) {
  if (one == another || (std::isnan(one) && std::isnan(another))) return 0;
  if (!std::isfinite(one) || !std::isfinite(another)) return INFINITY;
  return std::abs(one - another) / std::max(std::abs(one), 1.0F);
}

}  // namespace

float Picture::largest_difference(const Picture& other) const {
  float largest = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i)
    largest = std::max(largest, difference(numbers[i], other.numbers[i]));
  return largest;
}

std::size_t Picture::distance(const Picture& other) const {
  const auto same = [](float one, float another) { return difference(one, another) < 1e-4F; };
  std::size_t pixels = 0;
  for (std::size_t at = 0; at < numbers.size(); at += 4)
    pixels += !std::ranges::equal(std::span(numbers).subspan(at, 4),
                                  std::span(other.numbers).subspan(at, 4), same);
  return pixels;
}

std::vector<Comparison> compare_routes(StandIns& stand_ins, const ShaderCode& vertex,
                                       const ShaderCode& fragment) {
  return Pair(stand_ins, {vertex, fragment}).compare_all();
}

}  // namespace ferry::test
