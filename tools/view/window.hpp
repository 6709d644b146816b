// GLFW, and Dear ImGui's context on it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "view/events.hpp"

struct GLFWwindow;

namespace ferry::tool::view {

/// The connection to the window system. There is one at a time.
class Desktop {
 public:
  /// Throws std::runtime_error, pointing to `ferry render`, if there is no display.
  Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  /// Throws if Vulkan can't draw to windows here.
  [[nodiscard]] gpu::Presentation presentation() const;
  /// The whole number by which the monitor wants text enlarged, in a window's units.
  [[nodiscard]] float scale() const;
};

class Window {
 public:
  /// The desktop must outlive it.
  Window(const Desktop& desktop, int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] VkSurfaceKHR make_surface(VkInstance instance) const;

  /// What happened since the last call, in order. ImGui is told too.
  [[nodiscard]] std::vector<Event> poll();
  /// Sleeps until something happens, which the next poll() returns.
  void wait() const;
  /// Starts a frame of ImGui.
  void begin_frame() const;
  /// Runs frames of ImGui that are never shown, with `build`, for each click since the last call.
  /// ImGui before 1.87 only samples the mouse, so slow frames would lose clicks or misplace them.
  void replay_clicks(const std::function<void()>& build);
  void set_title(const std::string& title);

  [[nodiscard]] bool closing() const;
  [[nodiscard]] bool minimised() const;
  [[nodiscard]] VkExtent2D pixels() const;

 private:
  struct LeftButton {
    glm::vec2 at;
    bool down;
  };

  static Window& of(GLFWwindow* handle);
  void listen();

  GLFWwindow* handle_ = nullptr;
  std::string title_;
  glm::vec2 pointer_{0};
  std::vector<Event> events_;
  std::vector<LeftButton> clicks_;
};

}  // namespace ferry::tool::view
