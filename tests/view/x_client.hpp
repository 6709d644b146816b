// Plays the window manager and the file manager for the one window of an X server.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "program/program.hpp"

namespace ferry::test {

class XClient {
 public:
  /// `display` is such as ":7". Throws if there is no such server.
  explicit XClient(const std::string& display);
  ~XClient();

  /// Whether there is a window with this title. The calls below are about the last that was found.
  bool find(const std::string& title);

  [[nodiscard]] Picture pixels() const;
  void focus() const;
  void resize(int width, int height) const;
  void set_minimised(bool minimised) const;
  /// By the XDND protocol. Returns once the window has asked for the names.
  void drop(const std::vector<std::filesystem::path>& files) const;
  void close() const;

 private:
  struct State;  // Xlib's macros stay out of the tests
  std::unique_ptr<State> state_;
};

}  // namespace ferry::test
