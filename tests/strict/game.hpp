// A host that uses all of ferry, carries on after errors, and knows what each draw must read.
#pragma once

#include <deque>

#include "strict/world.hpp"

namespace ferry::test {

/// What happens in one frame.
struct Turn {
  /// How many earlier frames stay unfinished; at most Game::most_in_flight if it `dispatches`.
  FrameNumber in_flight = 2;
  /// How many frames, this one included, the GPU has not even run when it ends.
  FrameNumber unexecuted = 3;
  /// The scene that changes and is drawn.
  std::size_t scene = 0;
  /// The scene grows or shrinks to these; 0 leaves it.
  std::uint32_t rows = 0;
  std::uint32_t materials = 0;
  /// Every other row changes.
  bool scatters = false;
  /// The shaders change while the recorders run.
  bool reloads = false;
  /// A compute shader picks draws, and reads a block array, a stream and sets of the host's layout.
  bool dispatches = false;
  /// Every row and every material is drawn.
  bool audits = false;
  bool abandons = false;
  /// Recorders, each on a thread of its own. With 0, one runs on the caller's.
  std::uint32_t threads = 0;
  /// Runs of draws for each.
  std::uint32_t runs = 2;
};

struct Routes {
  Route object = Route::automatic;
  Route material = Route::automatic;
  /// Whether the programs join a layout one by one, and else are made as a family.
  bool is_open = false;

  /// Whether the host draws one of the programs itself, which keeps that off the batch route.
  [[nodiscard]] bool suit_host_draws() const {
    return (is_open || object != Route::automatic) && object != Route::batch;
  }
};

class Game {
 public:
  static constexpr FrameNumber most_in_flight = 5;

  /// It has a context of its own on the rig's driver, and makes all else when first needed.
  Game(Rig& rig, vk::Options options, std::uint32_t seed);
  /// Lets the GPU finish.
  ~Game();

  /// Starts a scene, or drops one with its frames in flight and starts over.
  void set_scene(std::size_t index, Routes routes);
  /// Returns every error that ferry gave. A draw that reads anything wrong fails the test, in the
  /// turn when the GPU runs it.
  std::vector<Error> play(const Turn& turn);

  /// Nothing while it could not be made.
  std::optional<vk::Context> context;
  /// Whether a frame whose upload failed is abandoned, or submitted as far as it got.
  bool gives_up_frames = false;
  std::uint64_t draws_checked = 0;

 private:
  struct Scene;
  struct Picker;
  class Pass;
  /// A command buffer, and what its draws must read.
  struct Submit {
    VkCommandBuffer commands;
    std::vector<Ids> expected = {};
    /// After an error, only the first of the draws may have happened.
    bool failed = false;
    FrameNumber frame = 0;
  };
  struct Paint {
    vk::Texture handles;
    std::uint32_t id;
  };
  struct Look {
    vk::Material material;
    std::uint32_t id = 0;
    std::shared_ptr<const Paint> paint;
  };
  struct Drawer {
    Pipeline pipeline;
    std::uint32_t id;
    /// Of a scene's drawer: a program of its family that reads no texture, and one that reads no
    /// material either.
    std::vector<Drawer> siblings = {};
  };

  static constexpr std::size_t current_paints = 3;

  template <class T>
  bool ok(const Result<T>& result) {
    if (result) return true;
    const std::lock_guard lock(errors_mutex_);
    errors_.push_back(result.error());
    return false;
  }
  template <class Handle>
  void destroy_later(Handle handle);
  void destroy_later(const Drawer& drawer);
  /// For the first of a family's programs, with the others as its siblings.
  Drawer drawer_of(std::span<const vk::Program> programs);

  bool adopt();
  bool make_picker();
  /// For the first version of the scene's shaders, or else for the next.
  Result<std::vector<vk::Program>> make_programs(Scene& scene);
  bool make_scene(Scene& scene);
  void change_paints();
  void change_rows(Scene& scene, const Turn& turn);
  void change_looks(Scene& scene, const Turn& turn);
  void change_lists(Scene& scene);
  void record(Scene& scene, const Turn& turn, const vk::Frame& frame, std::vector<Submit>& submits);
  void execute_up_to(FrameNumber last);
  void finish_up_to(FrameNumber last);

  Rig& rig_;
  vk::Options options_;
  Dice dice_;
  std::uint32_t next_id_ = 1;
  std::mutex errors_mutex_;
  std::vector<Error> errors_;

  VkDescriptorSetLayout host_layout_;
  std::unique_ptr<Picker> picker_;
  std::vector<std::unique_ptr<Scene>> scenes_;
  /// The last `current_paints` are given to new materials. The others go once no material has them.
  std::vector<std::shared_ptr<const Paint>> paints_;

  FrameNumber number_ = 0;
  FrameNumber finished_ = -1;
  std::deque<Submit> queued_;
  std::deque<Submit> executed_;
  std::deque<std::pair<FrameNumber, std::uint64_t>> doomed_;
};

}  // namespace ferry::test
