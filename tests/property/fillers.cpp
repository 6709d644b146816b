#include "property/fillers.hpp"

#include <deque>

#include "random/carrier.hpp"
#include "random/spelled.hpp"

namespace ferry::test {
namespace {

/// The shaders call the block "b", and the keys of RandomValue::numbers leave that out.
constexpr const char* block_name = "b";
std::string key_of(std::string_view member_path) { return std::string(member_path.substr(1)); }

using Draw = std::function<void(vk::Commands& pass, const vk::Program& program, std::size_t index)>;

Result<Picture> fill_in_cpp(Rig& rig, const Job& job, const BlockDeclaration& block,
                            const Draw& draw) {
  const auto program = rig.context().program(
      DrawnBy::ferry, job.stages, {block, per_draw<Guard>(job.guard_slot, job.guard_route)});
  if (!program) return program.error();
  const Pipeline pipeline = rig.pipeline(program);
  const std::size_t half = job.values.size() / 2;
  Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
    pipeline.use_in(pass);
    if (!job.guard_per_draw) pass.set(job.guards.front());
    pass.batch([&](vk::Batch& batch) {
      for (std::size_t i = 0; i < half; ++i) draw(batch, *program, i);
    });
    pipeline.use_in(pass);
    for (std::size_t i = half; i < job.values.size(); ++i) draw(pass, *program, i);
  });
  EXPECT_EQ(picture.counts().draws, job.values.size());
  return picture;
}

template <class... Values>
void draw_with_guard(vk::Commands& pass, const Job& job, std::size_t i, const Values&... values) {
  job.guard_per_draw ? pass.draw(job.meshes[i], values..., job.guards[i])
                     : pass.draw(job.meshes[i], values...);
}

/// Gives the value of draw `index`, or returns the bytes that are to be its argument.
using CGive = std::function<std::vector<std::byte>(FerryRecorder* pass, const FerryLayout*,
                                                   std::size_t index)>;

Result<Picture> fill_in_c(CRig& rig, const Job& job, const FerryType* type, const CGive& give) {
  CStages stages({job.stages[0].words, job.stages[1].words});
  for (FerryVkShader& shader : stages.shaders) shader.language = FERRY_LANGUAGE_GLSL;
  const ResourceKind kind = value_of(Shader::read(job.stages[0])).resources().find(job.slot)->kind;
  FerryPlace place =
      kind == ResourceKind::storage_block ? FERRY_PLACE_STORAGE : FERRY_PLACE_UNIFORM;
  if (kind == ResourceKind::push_block) place = FERRY_PLACE_PUSH;
  const auto guard_type = c_struct("Guard", {{"word", "uint"}});
  const std::array<FerryBlock, 2> blocks{
      {{block_name, FERRY_PER_DRAW, type, static_cast<FerryRoute>(job.route), place, job.slot.set,
        job.slot.binding},
       {"guard", FERRY_PER_DRAW, guard_type.get(), static_cast<FerryRoute>(job.guard_route),
        FERRY_PLACE_UNIFORM, job.guard_slot.set, job.guard_slot.binding}}};
  const FerryVkLayoutInfo info = stages.info(blocks);
  FerryError error;
  FerryProgram* made =
      ferry_vk_program_create(rig.context.get(), FERRY_DRAWN_BY_FERRY, &info, &error);
  if (made == nullptr) return Error{static_cast<ErrorCode>(error.code - 1), error.message};
  const CPipeline pipeline = rig.pipeline({made, ferry_program_destroy});
  const auto block = c_id(pipeline.layout(), block_name);
  const auto guard = c_id(pipeline.layout(), "guard");
  Picture picture = rig.batch(pipeline, [&](FerryRecorder* pass) {
    if (!job.guard_per_draw) ferry_set(pass, by_id(guard), FERRY_U32, job.guards.data(), 1);
    for (std::size_t i = 0; i < job.values.size(); ++i) {
      if (i == job.values.size() / 2) ferry_end_batch(pass);
      const FerryMesh mesh{job.meshes[i].count, job.meshes[i].first, 0, FERRY_VERTICES};
      const std::vector<std::byte> bytes = give(pass, pipeline.layout(), i);
      const FerryArgument own = type != nullptr
                                    ? FerryArgument{block.get(), bytes.data(), bytes.size()}
                                    : FerryArgument{};
      const std::array both{own, FerryArgument{guard.get(), &job.guards[i], sizeof(Guard)}};
      job.guard_per_draw ? ferry_draw_with(pass, mesh, both.data(), both.size())
                         : ferry_draw(pass, mesh, nullptr, own.block, own.bytes, own.size);
    }
    ferry_begin_batch(pass, FERRY_ORDER_AS_GIVEN);  // CRig::batch() ends one.
  });
  EXPECT_EQ(rig.counts().draws, job.values.size());
  return picture;
}

CHandle<FerryType> c_type_of(const HostType& type) {
  if (type.kind == HostType::Kind::array || type.kind == HostType::Kind::sequence) {
    return c_create(ferry_type_destroy, ferry_type_create_array, c_type_of(*type.element).get(),
                    type.count, type.element->size);
  }
  if (type.kind != HostType::Kind::structure)
    return c_create(ferry_type_destroy, ferry_type_create, to_string(type).c_str());
  std::deque<std::string> names;
  std::vector<CHandle<FerryType>> types;
  std::vector<FerryMember> members;
  for (const HostField& field : type.fields) {
    members.push_back({names.emplace_back(field.shader_name).c_str(), nullptr, field.offset,
                       types.emplace_back(c_type_of(*field.type)).get()});
  }
  return c_struct(std::string(type.name).c_str(), members, type.size);
}

}  // namespace

Result<Picture> fill_by_struct(CRig& rig, const Job& job) {
  BlockDeclaration block;
  Draw draw;
  with_carrier(job.type, [&]<class C>(Tag<C>) {
    block = per_draw<C>(job.slot, job.route);
    draw = [&](vk::Commands& pass, const vk::Program&, std::size_t i) {
      draw_with_guard(pass, job, i, C(job.values[i]));
    };
  });
  return fill_in_cpp(rig.rig, job, block, draw);
}

Result<Picture> fill_by_type(CRig& rig, const Job& job) {
  const Type type = spelled_type(job.type);
  const auto draw = [&](vk::Commands& pass, const vk::Program& program, std::size_t i) {
    const std::vector<std::byte> bytes = bytes_as(*value_of(type.description()), job.values[i]);
    draw_with_guard(pass, job, i, Bytes{value_of(program.find(job.slot)), bytes});
  };
  return fill_in_cpp(rig.rig, job, per_draw(job.slot, type, job.route), draw);
}

Result<Picture> fill_by_paths(CRig& rig, const Job& job) {
  const auto draw = [&](vk::Commands& pass, const vk::Program& program, std::size_t i) {
    const std::vector<BlockInfo>& blocks = program.blocks();
    for (const MemberInfo& member : blocks.front().members)
      pass.set(member.path, bytes_as(*member.type, job.values[i], key_of(member.path)));
    draw_with_guard(pass, job, i);
  };
  return fill_in_cpp(rig.rig, job, per_draw(block_name, job.route), draw);
}

Result<Picture> fill_by_c_type(CRig& rig, const Job& job) {
  const Type spelled = spelled_type(job.type);
  const HostType& type = *value_of(spelled.description());
  return fill_in_c(rig, job, c_type_of(type).get(),
                   [&](FerryRecorder*, const FerryLayout*, std::size_t i) {
                     return bytes_as(type, job.values[i]);
                   });
}

Result<Picture> fill_by_c_paths(CRig& rig, const Job& job) {
  const auto give = [&](FerryRecorder* pass, const FerryLayout* layout, std::size_t i) {
    std::size_t count = 0;
    const FerryBlockInfo& block = *ferry_layout_blocks(layout, &count);
    for (const FerryMemberInfo& member : std::span(block.members, block.member_count)) {
      const Type type(member.spelling);
      const std::vector<std::byte> numbers =
          numbers_as(*value_of(type.description()), job.values[i], key_of(member.path));
      ferry_set(pass, path(member.path), member.scalar, numbers.data(), member.count);
    }
    return std::vector<std::byte>();
  };
  return fill_in_c(rig, job, nullptr, give);
}

}  // namespace ferry::test
