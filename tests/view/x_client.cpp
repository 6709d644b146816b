#include "view/x_client.hpp"

#include <array>
#include <cctype>
#include <stdexcept>

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <poll.h>

namespace ferry::test {
namespace {

std::string uri_of(const std::filesystem::path& file) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string uri = "file://";
  for (const char letter : file.string()) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = std::isalnum(byte) != 0 || letter == '/' || letter == '.';
    uri += plain ? std::string{letter} : std::string{'%', digits[byte / 16], digits[byte % 16]};
  }
  return uri;
}

}  // namespace

struct XClient::State {
  std::unique_ptr<Display, int (*)(Display*)> connection;
  Display* x = connection.get();
  Window window = 0;

  [[nodiscard]] Atom atom(const char* name) const { return XInternAtom(x, name, False); }

  void send(const char* type, const std::array<unsigned long, 5>& data) const {
    XEvent event{
        .xclient = {
            .type = ClientMessage, .window = window, .message_type = atom(type), .format = 32}};
    std::copy(data.begin(), data.end(), event.xclient.data.l);
    XSendEvent(x, window, False, NoEventMask, &event);
    XSync(x, False);
  }
};

XClient::XClient(const std::string& display)
    : state_(new State{{XOpenDisplay(display.c_str()), XCloseDisplay}}) {
  if (state_->x == nullptr) throw std::runtime_error("no X server is at " + display);
}

XClient::~XClient() = default;

bool XClient::find(const std::string& title) {
  Window root = DefaultRootWindow(state_->x);
  Window parent = 0;
  Window* children = nullptr;
  unsigned count = 0;
  XQueryTree(state_->x, root, &root, &parent, &children, &count);
  bool found = false;
  for (unsigned i = 0; i < count && !found; ++i) {
    XTextProperty name{};
    XGetTextProperty(state_->x, children[i], &name, state_->atom("_NET_WM_NAME"));
    found = name.value != nullptr && title == reinterpret_cast<const char*>(name.value);
    if (found) state_->window = children[i];
    XFree(name.value);
  }
  XFree(children);
  return found;
}

Picture XClient::pixels() const {
  XWindowAttributes size;
  XGetWindowAttributes(state_->x, state_->window, &size);
  XImage* image = XGetImage(state_->x, state_->window, 0, 0, static_cast<unsigned>(size.width),
                            static_cast<unsigned>(size.height), AllPlanes, ZPixmap);
  Picture picture{size.width, size.height};
  picture.pixels.reserve(static_cast<std::size_t>(size.width) * static_cast<unsigned>(size.height));
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto rgb = static_cast<int>(XGetPixel(image, x, y) & 0xFFFFFFU);
      picture.pixels.push_back({rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF});
    }
  }
  XDestroyImage(image);
  return picture;
}

void XClient::focus() const {
  XSetInputFocus(state_->x, state_->window, RevertToPointerRoot, CurrentTime);
  XSync(state_->x, False);
}

void XClient::resize(int width, int height) const {
  XResizeWindow(state_->x, state_->window, static_cast<unsigned>(width),
                static_cast<unsigned>(height));
  XSync(state_->x, False);
}

void XClient::set_minimised(bool minimised) const {
  const std::array<long, 2> value{minimised ? IconicState : NormalState, 0};
  const Atom property = state_->atom("WM_STATE");
  XChangeProperty(state_->x, state_->window, property, property, 32, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(value.data()), 2);
  (minimised ? XUnmapWindow : XMapWindow)(state_->x, state_->window);
  XSync(state_->x, False);
}

void XClient::drop(const std::vector<std::filesystem::path>& files) const {
  Display* x = state_->x;
  const Atom type = state_->atom("text/uri-list");
  const Window source = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(x, state_->atom("XdndSelection"), source, CurrentTime);
  state_->send("XdndEnter", {source, 5UL << 24, type});
  state_->send("XdndDrop", {source});

  XEvent event;
  while (XCheckTypedEvent(x, SelectionRequest, &event) == False) {
    pollfd readable{ConnectionNumber(x), POLLIN, 0};
    if (poll(&readable, 1, 120'000) != 1) throw std::runtime_error("the window ignores a drop");
  }
  std::string list;
  for (const std::filesystem::path& file : files) list += uri_of(file) + "\r\n";
  const XSelectionRequestEvent request = event.xselectionrequest;
  XChangeProperty(x, request.requestor, request.property, type, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()),
                  static_cast<int>(list.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = request.requestor,
                      .selection = request.selection,
                      .target = type,
                      .property = request.property};
  XSendEvent(x, request.requestor, False, NoEventMask, &event);
  XSync(x, False);
}

void XClient::close() const { state_->send("WM_PROTOCOLS", {state_->atom("WM_DELETE_WINDOW")}); }

}  // namespace ferry::test
