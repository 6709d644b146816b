// `ferry view` in a program that was built without the viewer.
#include "host/exits.hpp"
#include "view/view.hpp"

namespace ferry::tool {

void view::run(const Options&, std::ostream&, std::ostream&) {
  throw Unavailable(
      "view: this program was built without the viewer, which needs GLFW, Dear ImGui and "
      "FERRY_VIEWER=ON; `ferry render [SCENE] -o OUT.png` needs none of them");
}

}  // namespace ferry::tool
