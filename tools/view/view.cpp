#include "view/view.hpp"

#include <algorithm>
#include <chrono>
#include <ostream>

#include "host/clock.hpp"
#include "scene/builtin.hpp"
#include "view/controls.hpp"
#include "view/panel/panel.hpp"
#include "view/screen.hpp"

namespace ferry::tool::view {
namespace {

constexpr auto shader_poll_period = std::chrono::milliseconds(80);

class Application {
 public:
  Application(const Desktop& desktop, const host::Device& device, const Options& options,
              scene::Catalogued scene, std::ostream& out, std::ostream& err)
      : out_(out),
        viewer_(device, options, std::move(scene), out, err),
        controls_(viewer_),
        window_(desktop,
                static_cast<int>(options.width) + static_cast<int>(panel_width * desktop.scale()),
                static_cast<int>(options.height)),
        panel_(viewer_, device.gpu().name(), desktop.scale()),
        screen_(device, window_) {}

  /// Returns how many frames it showed.
  std::uint64_t run(std::uint64_t most_frames) {
    std::uint64_t frames = 0;
    while (frames < most_frames && !window_.closing()) {
      for (const Event& event : window_.poll()) controls_.handle(event, leftover_);
      if (const std::optional<VkExtent2D> size = screen_.fit()) {
        asleep_ = false;
        if (draw(*size)) ++frames;
      } else if (!window_.closing()) {
        if (!std::exchange(asleep_, true)) out_ << "minimised\n" << std::flush;
        window_.wait();
        last_frame_ = Clock::now();
      }
    }
    return frames;
  }

 private:
  bool draw(VkExtent2D size) {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> elapsed = now - std::exchange(last_frame_, now);
    if (now - last_poll_ >= shader_poll_period) {
      last_poll_ = now;
      viewer_.poll_shaders();
    }
    window_.set_title(viewer_.scene_name() + " - ferry");
    const auto build = [this] { leftover_ = panel_.build(controls_.panel_hidden()); };
    window_.replay_clicks(build);
    window_.begin_frame();
    build();

    const float panel_pixels = leftover_.left * ImGui::GetIO().DisplayFramebufferScale.x;
    const std::uint32_t left = std::min(static_cast<std::uint32_t>(panel_pixels), size.width - 1);
    const bool drawn = viewer_.draw({size.width - left, size.height}, elapsed.count());
    return screen_.show(drawn ? &viewer_.live().renderer().picture() : nullptr, left);
  }

  std::ostream& out_;
  Viewer viewer_;
  Controls controls_;
  Window window_;
  Panel panel_;
  Screen screen_;
  Leftover leftover_;
  bool asleep_ = false;
  Clock::time_point last_frame_ = Clock::now();
  Clock::time_point last_poll_;
};

}  // namespace

void run(const Options& options, std::ostream& out, std::ostream& err) {
  const Desktop desktop;
  scene::Catalogued scene = options.scene
                                ? scene::load_catalogued(*options.scene, options.selection)
                                : scene::Catalogued{scene::builtin_scene()};
  const auto log = options.validate ? std::make_shared<gpu::ValidationLog>() : nullptr;
  {
    const host::Device device({.validation = log, .presentation = desktop.presentation()});
    out << "device: " << device.gpu().name() << '\n';
    Application application(desktop, device, options, std::move(scene), out, err);
    const std::uint64_t frames = application.run(options.frames ? *options.frames : UINT64_MAX);
    out << "frames shown: " << frames << '\n';
  }
  if (log) log->throw_if_any();  // the device is gone by now, so leaks count too
}

}  // namespace ferry::tool::view
