#include "view/live_renderer.hpp"

#include <algorithm>
#include <utility>

#include "host/failure.hpp"
#include "render/programs.hpp"

namespace ferry::tool::view {
namespace {

std::vector<vk::ProgramCode> code_of(const Shaders& shaders) {
  std::vector<vk::ProgramCode> programs;
  std::vector<vk::ProgramCode> displaced;
  for (const auto& files : render::program_files()) {
    std::vector<ShaderCode> stages;
    stages.reserve(files.size());
    for (const render::ShaderFile& file : files) {
      stages.emplace_back(shaders.modules.find(file.name)->second);
    }
    if (!shaders.stand_in.empty() && files.back().name == render::color_fragment) {
      displaced.emplace_back(DrawnBy::ferry, stages);
      stages.back() = shaders.stand_in;
    }
    programs.emplace_back(DrawnBy::ferry, std::move(stages));
  }
  // Nothing draws with these. They keep the family's textures and routes as they were.
  programs.insert(programs.end(), displaced.begin(), displaced.end());
  return programs;
}

const std::vector<std::uint32_t>& deform_code(const Shaders& shaders) {
  return shaders.modules.find(render::deform_file().name)->second;
}

void abandon(const vk::Frame& frame, render::LoadedScene& loaded) {
  if (loaded.deformer) loaded.deformer->abandon();
  host::throw_if_failed(frame.abandon());
}

void apply(const Edit& edit, render::LoadedScene& loaded, scene::Scene& scene) {
  vk::Material& material = loaded.materials.at(edit.material);
  set_values(material, edit.value);
  // The scene chooses each draw's pipeline and its place in the order from these two.
  scene::Material& source = scene.materials[edit.material];
  source.alpha_mode = host::value_or_throw(material.get<scene::AlphaMode>("surface.alpha_mode"));
  source.double_sided = edit.value.double_sided;
}

}  // namespace

LiveRenderer::LiveRenderer(const host::Device& device, const render::Settings& settings,
                           scene::Scene scene)
    : device_(device.gpu()),
      renderer_(device, settings),
      state_{.settings = settings,
             .content = std::make_shared<Content>(device_, std::move(scene))} {
  state_.loaded = std::make_shared<render::LoadedScene>(renderer_.load(state_.content->assets));
  for (FrameNumber i = 0; i < frames_in_flight; ++i) slots_.emplace_back(device_);
}

void LiveRenderer::open(scene::Scene scene, Edits edits) {
  const auto content = std::make_shared<Content>(device_, std::move(scene));
  if (edits == Edits::kept) content->edited = state_.content->edited;
  change({state_.settings, state_.shaders, content});
}

void LiveRenderer::set_routes(Route object, Route surface) {
  State next{state_.settings, state_.shaders, state_.content};
  next.settings.object_route = object;
  next.settings.surface_route = surface;
  change(std::move(next));
}

void LiveRenderer::set_shaders(Shaders shaders) {
  const bool bends_anew =
      state_.loaded->deformer && deform_code(shaders) != deform_code(state_.shaders);
  change(
      {state_.settings, std::move(shaders), state_.content, bends_anew ? nullptr : state_.loaded});
}

// The frames in flight keep the value that they were recorded with, so nothing waits.
void LiveRenderer::edit(const Edit& edit) {
  apply(edit, *state_.loaded, state_.content->scene);
  state_.content->edited[edit.material] = edit.value;
}

MaterialValues LiveRenderer::values_of(std::uint32_t index) const {
  return read_values(program(), material(index), scene().materials.at(index).double_sided);
}

void LiveRenderer::resize(VkExtent2D size) {
  if (size.width == settings().size.width && size.height == settings().size.height) return;
  device_.wait_idle();
  renderer_.resize(size);
  state_.settings.size = size;
}

void LiveRenderer::change(State next) {
  device_.wait_idle();  // for the pipelines and the assets, which are the host's
  try {
    if (next.loaded) {
      reload(next.shaders);
    } else {
      load(next);
    }
    // Only a recording shows that the shaders ask for nothing that the renderer does not give.
    abandon(record(next, {}).first, *next.loaded);
  } catch (...) {
    if (!replaced_.empty()) renderer_.use_family(std::exchange(replaced_, {}));
    throw;
  }
  replaced_.clear();
  state_ = std::move(next);
}

void LiveRenderer::load(State& next) {
  const auto load_for = [&](const Shaders& shaders) {
    use(render::make_family(renderer_.context(), next.settings, code_of(shaders)));
    next.loaded = std::make_shared<render::LoadedScene>(renderer_.load(next.content->assets));
  };
  try {
    load_for(next.shaders);
  } catch (const host::Failure& failure) {
    if (failure.code() != ErrorCode::not_found) throw;
    // A material can't be made with a texture that the shaders lack, but keeps it through a reload.
    load_for({});
    reload(next.shaders);
  }
  if (next.loaded->deformer) {
    next.loaded->deformer.emplace(device_, renderer_.context(), next.content->pose,
                                  deform_code(next.shaders));
  }
  for (const auto& [index, values] : next.content->edited) {
    apply({index, values}, *next.loaded, next.content->scene);
  }
}

void LiveRenderer::reload(const Shaders& shaders) {
  use(host::value_or_throw(
      renderer_.context().reload_family(renderer_.family().front(), code_of(shaders))));
}

void LiveRenderer::use(std::vector<vk::Program> family) {
  if (replaced_.empty()) replaced_ = renderer_.family();
  renderer_.use_family(std::move(family));
}

LiveRenderer::InFlight& LiveRenderer::next_slot() {
  return slots_[static_cast<std::size_t>(submitted_ % frames_in_flight)];
}

std::pair<vk::Frame, render::FrameCost> LiveRenderer::record(const State& state,
                                                             const scene::Camera& camera) {
  InFlight& slot = next_slot();
  slot.cost.reset();
  VkCommandBuffer cmd = slot.commands.begin();  // waits for the frame that had the slot
  const FrameNumber number = submitted_ + 1;
  const vk::Frame frame = renderer_.context().begin_frame(number, number - frames_in_flight);
  try {
    return {frame, renderer_.record(frame, cmd, *state.loaded, state.content->pose, camera)};
  } catch (...) {
    abandon(frame, *state.loaded);
    throw;
  }
}

std::optional<render::FrameCost> LiveRenderer::draw(const scene::Camera& camera) {
  InFlight& slot = next_slot();
  std::optional<render::FrameCost> finished = slot.cost;
  if (finished) finished->gpu_ms = slot.commands.gpu_ms();
  const render::FrameCost cost = record(state_, camera).second;
  slot.commands.submit();
  slot.cost = cost;
  ++submitted_;
  return finished;
}

}  // namespace ferry::tool::view
