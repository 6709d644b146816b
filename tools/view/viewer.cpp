#include "view/viewer.hpp"

#include <algorithm>
#include <ostream>

#include "host/failure.hpp"
#include "view/orbit.hpp"

namespace ferry::tool::view {
namespace {

std::vector<Member> members_in(const Modules& modules) {
  Interface all;
  for (const auto& [name, words] : modules) {
    if (name == render::deform_file().name) continue;  // no draw can read its blocks
    all = host::value_or_throw(
        merge_views(all, host::value_or_throw(Shader::read(words)).resources()));
  }
  return members_of(all);
}

/// The same value among the members of other shaders, if they have it.
std::optional<Shown> find_again(std::optional<Shown> shown, const std::vector<Member>& members) {
  if (!shown) return std::nullopt;
  const Member& old = shown->member;
  const auto found = std::ranges::find_if(members, [&old](const Member& member) {
    return member.block == old.block && member.path == old.path && member.extents == old.extents &&
           member.type.rows == old.type.rows;
  });
  if (found == members.end()) return std::nullopt;
  shown->member = *found;
  return shown;
}

Shaders shaders_for(Modules modules, const std::optional<Shown>& shown) {
  return {std::move(modules), shown ? member_shader(*shown) : std::vector<std::uint32_t>()};
}

}  // namespace

Viewer::Viewer(const host::Device& device, const Options& options, scene::Catalogued scene,
               std::ostream& out, std::ostream& err)
    : out_(out),
      err_(err),
      live_(device, {{options.width, options.height}, options.object_route, options.surface_route},
            std::move(scene.scene)),
      file_(options.scene),
      selection_(options.selection),
      catalogue_(std::move(scene.catalogue)),
      members_(members_in(live_.shaders().modules)),
      playback_{options.time.value_or(0), !options.time} {
  if (options.shaders) {
    folder_.emplace(*options.shaders);
    reload_shaders();
  }
  report_routes();
}

bool Viewer::attempt(Topic topic, const std::function<void()>& action) {
  try {
    action();
    problems_.erase(topic);
    return true;
  } catch (const std::exception& error) {
    if (problems_[topic] != error.what()) err_ << "ferry: " << error.what() << '\n' << std::flush;
    problems_[topic] = error.what();
    return false;
  }
}

void Viewer::report_routes() {
  out_ << "routes:";
  for (const BlockRoute& block : live_.renderer().routes()) {
    out_ << ' ' << block.name << '=' << to_string(block.route);
  }
  out_ << '\n' << std::flush;
}

std::string Viewer::scene_name() const {
  return file_ ? file_->filename().string() : "built-in scene";
}

bool Viewer::load(const std::filesystem::path& file, const scene::Selection& selection,
                  bool same_file) {
  return attempt(Topic::scene, [&] {
    scene::Catalogued read = scene::load_catalogued(file, selection);
    // Another animation may show other objects, and the file may have been saved since.
    const bool alike = same_file && read.catalogue.materials == catalogue_.materials &&
                       read.scene.images.size() == live_.scene().images.size() &&
                       read.scene.samplers == live_.scene().samplers;
    live_.open(std::move(read.scene),
               alike ? LiveRenderer::Edits::kept : LiveRenderer::Edits::dropped);
    if (!alike) history_ = {};
    file_ = file;
    selection_ = selection;
    catalogue_ = std::move(read.catalogue);
  });
}

void Viewer::open(const std::filesystem::path& file) {
  if (!load(file, {}, false)) return;
  playback_ = {};
  viewpoint_.reset();
  out_ << "opened " << file.string() << '\n' << std::flush;
}

void Viewer::select(const scene::Selection& selection) {
  const scene::Selection before = selection_;
  if (!load(file_.value(), selection, true)) return;
  if (selection_.animation != before.animation) {
    playback_.seconds = 0;
  } else {
    viewpoint_.reset();
  }
}

void Viewer::set_routes(Route object, Route surface) {
  if (!attempt(Topic::route, [&] { live_.set_routes(object, surface); })) return;
  if (shaders_refused_) reload_shaders();  // the old routes may have been in their way
  report_routes();
}

void Viewer::watch_shaders(const std::filesystem::path& folder) {
  if (attempt(Topic::shaders, [&] { folder_ = ShaderFolder(folder); })) reload_shaders();
}

void Viewer::poll_shaders() {
  if (folder_ && folder_->saved()) reload_shaders();
}

void Viewer::reload_shaders() {
  shaders_refused_ = !attempt(Topic::shaders, [&] {
    Modules modules = folder_->compile();
    std::vector<Member> members = members_in(modules);
    std::optional<Shown> shown = find_again(shown_, members);
    live_.set_shaders(shaders_for(std::move(modules), shown));
    members_ = std::move(members);
    shown_ = std::move(shown);
    out_ << "loaded the shaders in " << folder_->path().string() << '\n' << std::flush;
  });
}

void Viewer::show(std::optional<Shown> shown) {
  attempt(Topic::member, [&] {
    live_.set_shaders(shaders_for(live_.shaders().modules, shown));
    shown_ = std::move(shown);
  });
}

void Viewer::edit(const Edit& edit) {
  const MaterialValues before = live_.values_of(edit.material);
  if (attempt(Topic::material, [&] { live_.edit(edit); })) history_.add(before, edit);
}

void Viewer::undo() {
  const std::optional<Edit> step = history_.undo();
  if (step && !attempt(Topic::material, [&] { live_.edit(*step); })) (void)history_.redo();
}

void Viewer::redo() {
  const std::optional<Edit> step = history_.redo();
  if (step && !attempt(Topic::material, [&] { live_.edit(*step); })) (void)history_.undo();
}

float Viewer::aspect() const {
  const VkExtent2D size = live_.settings().size;
  return static_cast<float>(size.width) / static_cast<float>(size.height);
}

scene::Viewpoint Viewer::viewpoint() const {
  if (viewpoint_) return *viewpoint_;
  const std::optional<scene::Lens>& lens = live_.scene().lens;
  return lens ? orbit_from(*lens, live_.pose(), aspect())
              : scene::overview(live_.scene(), aspect());
}

void Viewer::look_from(const std::optional<scene::Viewpoint>& viewpoint) { viewpoint_ = viewpoint; }

bool Viewer::draw(VkExtent2D size, double elapsed) {
  live_.resize(size);
  playback_.advance(elapsed, live_.scene().motion.duration);
  return attempt(Topic::frame, [&] {
    live_.seek(playback_.seconds);
    const auto finished =
        live_.draw(viewpoint_ ? scene::look_from(*viewpoint_, live_.pose(), aspect())
                              : scene::camera_of(live_.pose(), aspect()));
    if (finished) costs_.push_back(*finished);
    if (costs_.size() > costs_kept) costs_.pop_front();
  });
}

}  // namespace ferry::tool::view
