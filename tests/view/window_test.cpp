// `ferry view` in a real window, on an X server of the test's own, with real input.
#include <gmock/gmock.h>

#include <chrono>
#include <functional>
#include <sstream>
#include <thread>

#include "scene/compression.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "view/squares.hpp"
#include "view/x_client.hpp"

namespace ferry::test {
namespace {

using testing::HasSubstr;

constexpr int panel = 360;

/// Throws if `holds` never does. The limit is only there to end a test that has failed.
void await(const std::string& what, const std::function<bool()>& holds) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) throw std::runtime_error("never saw " + what);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

class OnScreen : public testing::Test {
 protected:
  ~OnScreen() override {
    if (HasFailure() && ferry) ADD_FAILURE() << "ferry said:\n" << ferry->out() << ferry->err();
  }

  /// The server says which number it found free.
  std::string await_display() const {
    std::string line;
    await("Xvfb's display", [&] {
      std::istringstream said(server.out());
      while (std::getline(said, line) && !said.eof()) {
        if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos) return true;
      }
      return false;
    });
    return ":" + line;
  }

  void input(Arguments words) const {
    words.insert(words.begin(), {"env", "DISPLAY=" + display, "xdotool"});
    ASSERT_EQ(run_process(words).exit_code, 0);
  }
  /// Faster than frames are drawn, and then the pointer leaves.
  void click(std::initializer_list<std::array<int, 2>> places) const {
    Arguments words;
    for (const auto& [across, down] : places) {
      words.insert(words.end(), {"mousemove", std::to_string(across), std::to_string(down),
                                 "mousedown", "1", "mouseup", "1"});
    }
    words.insert(words.end(), {"mousemove", "400", "9"});
    input(words);
  }

  [[nodiscard]] bool shows(const Picture& expected, int left = panel) const {
    const Picture window = x.pixels();
    if (window.width != left + expected.width || window.height != expected.height) return false;
    for (int down = 0; down < expected.height; ++down) {
      for (int across = 0; across < expected.width; ++across) {
        if (window.at(left + across, down) != expected.at(across, down)) return false;
      }
    }
    return true;
  }
  void await_picture(const std::string& what, const Picture& expected) const {
    await(what, [&] { return shows(expected); });
  }
  /// Of the square on the right.
  void await_color(const std::string& what, const Rgb& color) const {
    await(what, [&] {
      const Picture window = x.pixels();
      return window.at(panel + (window.width - panel) * 3 / 4, window.height / 2) == color;
    });
  }
  void await_line(const std::string& text) const {
    await(text, [&] { return (ferry->out() + ferry->err()).find(text) != std::string::npos; });
  }
  /// In the panel's bottom corner.
  void await_problem(bool present) const {
    await(present ? "a problem" : "the problem go", [&] {
      const Picture window = x.pixels();
      return (window.at(2, window.height - 2) == Rgb{112, 32, 38}) == present;
    });
  }

  const ScratchFolder folder;
  Child server{{"Xvfb", "-displayfd", "1", "-screen", "0", "640x600x24", "-nolisten", "tcp"}};
  const std::string display = await_display();
  XClient x{display};
  std::optional<Child> ferry;
};

TEST_F(OnScreen, AUserTriesEverything) {
  const auto at_size = [](Arguments words, const char* size) {
    words.insert(words.end(), {"--animation=swap", "--time=3", "--camera=fit", "--size", size});
    return words;
  };
  const auto moving = write_file(folder / "moving.glb", with_meshopt(moving_squares()).glb());
  const Picture small = render(at_size({moving}, "128x96")).picture;
  const Picture tall = render(at_size({moving}, "64x500")).picture;
  // From another folder, with a relative path.
  ferry.emplace(at_size({"env", "-C", folder / "", "DISPLAY=" + display, program_path(), "view",
                         "moving.glb", "--shaders", "glsl", "--validate"},
                        "128x96"));
  await("the window", [&] { return x.find("moving.glb - ferry"); });
  x.focus();
  await_picture("the picture of `render`", small);

  input({"mousemove", "400", "40", "mousedown", "1", "mousemove", "420", "50", "mouseup", "1"});
  await("an orbit", [&] { return !shows(small); });
  input({"key", "f"});
  await_picture("the camera return", small);
  input({"key", "h"});
  x.resize(128, 96);
  await("the picture alone", [&] { return shows(small, 0); });
  input({"key", "h"});

  x.set_minimised(true);
  await_line("minimised");
  x.resize(panel + 64, 500);
  x.set_minimised(false);
  x.focus();
  await_picture("the resized picture", tall);

  click({{226, 330}});  // object: push
  await_line("object=push");
  input({"key", "shift+4"});  // the surface does not fit there too
  await_problem(true);
  await_picture("the picture on another route", tall);
  input({"key", "shift+1"});
  await_problem(false);

  click({{76, 281}, {16, 473}});  // the tab Material, and unlit
  await_color("the edit", {255, 0, 0});
  input({"key", "ctrl+z"});
  await_picture("the undo", tall);

  const auto fragment = folder / "glsl/mesh.frag";
  const std::string original = read_file(fragment);
  save_by_rename(fragment, flat_fragment("vec3(0, surface.unlit, 1)"));
  await_color("the reload", {0, 0, 255});
  write_file(fragment, flat_fragment("oops"));
  await_problem(true);
  await_line("'oops'");
  input({"key", "ctrl+y"});
  await_color("the redo, with the shader before", {0, 255, 255});
  write_file(fragment, original);
  await_color("the edit, with the first shader", {255, 0, 0});
  await_problem(false);

  x.drop({write_file(folder / "notes.gltf", "{")});
  await_problem(true);
  await_line("notes.gltf");
  Gltf swapped = two_squares();
  std::swap(swapped.document["nodes"][0]["translation"],
            swapped.document["nodes"][1]["translation"]);
  x.drop({write_file(folder / "notes.txt", ""), write_file(folder / "ä b.GLB", swapped.glb())});
  await("the new title", [&] { return x.find("ä b.GLB - ferry"); });
  await_picture("the dropped scene, unedited", tall);
  await_problem(false);

  x.close();
  EXPECT_EQ(ferry->wait().exit_code, 0);
}

TEST_F(OnScreen, ClosesByItselfOrSaysWhyItCannotStart) {
  const auto squares = write_file(folder / "squares.glb", two_squares().glb());
  const auto view = [&](Arguments arguments, const std::string& on) {
    arguments.insert(arguments.begin(), "view");
    return run_ferry(arguments, {"DISPLAY=" + on, "WAYLAND_DISPLAY=none"});
  };
  const auto expect_refusal = [](const Outcome& outcome, int code, const std::string& cause) {
    EXPECT_EQ(outcome.exit_code, code);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  expect_refusal(view({}, ""), 1, "`ferry render");
  expect_refusal(view({folder / "absent.glb"}, display), 1, "absent.glb");
  expect_refusal(view({squares, "--route=push", "--material-route=push"}, display), 3, "push");
  expect_refusal(view({"--frames=0"}, display), 2, "--frames");
  expect_refusal(view({"--time=nan"}, display), 2, "--time");

  write_file(folder / "glsl/mesh.frag", flat_fragment("vec3(1)"));
  const Outcome shown =
      view({squares, "--frames=3", "--size=8x8", "--route=dynamic", "--shaders", folder / "glsl"},
           display);
  EXPECT_EQ(shown.exit_code, 0) << shown.err;
  EXPECT_THAT(shown.out, testing::EndsWith("object=dynamic\nframes shown: 3\n"));
}

}  // namespace
}  // namespace ferry::test
