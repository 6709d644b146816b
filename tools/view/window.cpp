#include "view/window.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <imgui.h>

namespace ferry::tool::view {
namespace {

std::string glfw_error() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "GLFW gives no reason";
}

/// Zero for a key that is no shortcut's. GLFW's codes are places on a US keyboard.
char symbol_of(int key) {
  if (key == GLFW_KEY_SPACE || (key >= GLFW_KEY_0 && key <= GLFW_KEY_9)) {
    return static_cast<char>(key);
  }
  const char* name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, 0);
  if (name != nullptr && name[0] >= 'a' && name[0] <= 'z') return name[0];
  // A layout without Latin letters.
  return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? static_cast<char>(key - GLFW_KEY_A + 'a') : '\0';
}

}  // namespace

Desktop::Desktop() {
  if (glfwInit() == GLFW_TRUE) return;
  throw std::runtime_error("there is no display to open a window on (" + glfw_error() +
                           "); `ferry render [SCENE] -o OUT.png` needs none");
}

Desktop::~Desktop() { glfwTerminate(); }

gpu::Presentation Desktop::presentation() const {
  std::uint32_t count = 0;
  const char** names = glfwGetRequiredInstanceExtensions(&count);
  if (names == nullptr) throw std::runtime_error("Vulkan can't draw to a window: " + glfw_error());
  return {{names, names + count}, glfwGetPhysicalDevicePresentationSupport};
}

float Desktop::scale() const {
  float scale = 1;
#ifndef __APPLE__  // where a window's units are enlarged already
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
  }
#endif
  return std::max(1.0F, std::round(scale));
}

Window::Window(const Desktop&, int width, int height) {
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  handle_ = glfwCreateWindow(width, height, "ferry", nullptr, nullptr);
  if (handle_ == nullptr) throw std::runtime_error("no window can be made: " + glfw_error());
  listen();
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForVulkan(handle_, true);  // it passes each event on to listen()'s callbacks
}

Window::~Window() {
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwDestroyWindow(handle_);
}

Window& Window::of(GLFWwindow* handle) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

// ImGui samples the input once a frame, which loses a quick key or the start of a drag.
void Window::listen() {
  glfwSetWindowUserPointer(handle_, this);
  glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
    Window& window = of(handle);
    const glm::vec2 now(x, y);
    window.events_.emplace_back(Move{now - std::exchange(window.pointer_, now)});
  });
  glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int mods) {
    Window& window = of(handle);
    const bool primary = button == GLFW_MOUSE_BUTTON_LEFT && (mods & GLFW_MOD_SHIFT) == 0;
    if (action == GLFW_PRESS) window.events_.emplace_back(Press{window.pointer_, primary});
    if (action == GLFW_RELEASE) window.events_.emplace_back(Release{});
    if (button != GLFW_MOUSE_BUTTON_LEFT || IMGUI_VERSION_NUM >= 18700) return;
    window.clicks_.push_back({window.pointer_, false});  // a tab must be hovered before a press
    if (action == GLFW_PRESS) window.clicks_.push_back({window.pointer_, true});
  });
  glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double, double notches) {
    of(handle).events_.emplace_back(Scroll{of(handle).pointer_, static_cast<float>(notches)});
  });
  glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int, int action, int mods) {
    const bool control = (mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0;
    if (action == GLFW_PRESS || (action == GLFW_REPEAT && control)) {
      of(handle).events_.emplace_back(Key{symbol_of(key), control, (mods & GLFW_MOD_SHIFT) != 0});
    }
  });
  glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
    std::vector<std::filesystem::path> files(paths, paths + count);
    if (!files.empty()) of(handle).events_.emplace_back(Drop{std::move(files)});
  });
}

VkSurfaceKHR Window::make_surface(VkInstance instance) const {
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  gpu::check(glfwCreateWindowSurface(instance, handle_, nullptr, &surface),
             "glfwCreateWindowSurface");
  return surface;
}

std::vector<Event> Window::poll() {
  glfwPollEvents();
  return std::exchange(events_, {});
}

void Window::wait() const { glfwWaitEvents(); }

void Window::begin_frame() const {
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Window::replay_clicks(const std::function<void()>& build) {
  for (const LeftButton& button : std::exchange(clicks_, {})) {
    ImGui_ImplGlfw_NewFrame();
    ImGui::GetIO().MousePos = {button.at.x, button.at.y};
    ImGui::GetIO().MouseDown[ImGuiMouseButton_Left] = button.down;
    ImGui::NewFrame();
    build();
    ImGui::EndFrame();
  }
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

bool Window::closing() const { return glfwWindowShouldClose(handle_) == GLFW_TRUE; }

bool Window::minimised() const { return glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_TRUE; }

VkExtent2D Window::pixels() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(handle_, &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

}  // namespace ferry::tool::view
