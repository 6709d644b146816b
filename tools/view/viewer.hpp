#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "scene/catalogue.hpp"
#include "view/live_renderer.hpp"
#include "view/member_shader.hpp"
#include "view/playback.hpp"
#include "view/view.hpp"

namespace ferry::tool::view {

/// What a problem is about. It stands until the next success of its topic.
enum class Topic : std::uint8_t { scene, route, shaders, member, material, frame };

/// All that the viewer shows and does, without a window. What the user asks for and can't have
/// becomes a problem, and the picture stays as it was.
class Viewer {
 public:
  static constexpr std::size_t costs_kept = 120;

  /// `scene` is the one that `options` names. The device and the streams must outlive the viewer.
  /// Throws if a route of `options` can't serve, or its folder of shaders can't be filled.
  Viewer(const host::Device& device, const Options& options, scene::Catalogued scene,
         std::ostream& out, std::ostream& err);

  void open(const std::filesystem::path& file);
  /// Reads the file again, of which there must be one, for another animation or camera.
  void select(const scene::Selection& selection);
  void set_routes(Route object, Route surface);
  /// Draws with the shaders in `folder` from now on.
  void watch_shaders(const std::filesystem::path& folder);
  /// Reloads them if they were saved. It takes two calls to see a save.
  void poll_shaders();
  /// Colours the picture by one of members(), or else shades it again.
  void show(std::optional<Shown> shown);

  /// The edits of one material before the next end_edit() are one step of the history.
  void edit(const Edit& edit);
  void end_edit() { history_.seal(); }
  void undo();
  void redo();

  /// Where the orbit camera stands, or would start from. Until it is moved, the camera is that of
  /// `ferry render`.
  [[nodiscard]] scene::Viewpoint viewpoint() const;
  /// Moves the orbit camera, or with nothing puts it back.
  void look_from(const std::optional<scene::Viewpoint>& viewpoint);

  /// Submits a frame of this size, `elapsed` seconds after the last. False if that failed.
  bool draw(VkExtent2D size, double elapsed);

  [[nodiscard]] Playback& playback() { return playback_; }
  [[nodiscard]] const LiveRenderer& live() const { return live_; }
  [[nodiscard]] std::string scene_name() const;
  [[nodiscard]] const scene::Catalogue& catalogue() const { return catalogue_; }
  [[nodiscard]] const scene::Selection& selection() const { return selection_; }
  [[nodiscard]] bool orbiting() const { return viewpoint_.has_value(); }
  [[nodiscard]] const std::optional<ShaderFolder>& shader_folder() const { return folder_; }
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] const std::optional<Shown>& shown() const { return shown_; }
  [[nodiscard]] const History& history() const { return history_; }
  /// Of the last frames that finished, oldest first.
  [[nodiscard]] const std::deque<render::FrameCost>& costs() const { return costs_; }
  [[nodiscard]] const std::map<Topic, std::string>& problems() const { return problems_; }
  void dismiss(Topic topic) { problems_.erase(topic); }

 private:
  /// Whether `action` did not throw.
  bool attempt(Topic topic, const std::function<void()>& action);
  bool load(const std::filesystem::path& file, const scene::Selection& selection, bool same_file);
  void reload_shaders();
  void report_routes();
  [[nodiscard]] float aspect() const;

  std::ostream& out_;
  std::ostream& err_;
  LiveRenderer live_;
  std::optional<std::filesystem::path> file_;
  scene::Selection selection_;
  scene::Catalogue catalogue_;
  std::optional<ShaderFolder> folder_;
  /// Whether the folder's shaders are not those in use.
  bool shaders_refused_ = false;
  std::vector<Member> members_;
  std::optional<Shown> shown_;
  History history_;
  Playback playback_;
  std::optional<scene::Viewpoint> viewpoint_;
  std::deque<render::FrameCost> costs_;
  std::map<Topic, std::string> problems_;
};

}  // namespace ferry::tool::view
