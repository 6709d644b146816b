// Draws that last across frames, so that an object which does not change costs nothing.
#pragma once

#include <ferry/layout/describe.hpp>
#include <ferry/mesh.hpp>
#include <ferry/resources/material.hpp>
#include <ferry/resources/row_handle.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace ferry {

class DrawListState;
class FamilyLayout;
class GpuDrawListState;
struct ProgramPlan;

namespace detail {

struct ListedPipeline {
  std::shared_ptr<const FamilyLayout> layout = {};
  const ProgramPlan* plan = nullptr;
  std::uint64_t handle = 0;
  /// It holds a reference to the pipeline, where the graphics API counts them.
  std::shared_ptr<const void> reference = {};

  friend bool operator==(const ListedPipeline& first, const ListedPipeline& second) {
    return first.layout == second.layout && first.plan == second.plan &&
           first.handle == second.handle;
  }
};

/// The arguments of the command that binds a vertex or an index buffer.
struct ListedBuffer {
  std::uint32_t slot = 0;
  std::array<std::uint64_t, 3> value = {};
  /// It is as in ListedPipeline.
  std::shared_ptr<const void> reference = {};

  friend bool operator==(const ListedBuffer& first, const ListedBuffer& second) {
    return first.slot == second.slot && first.value == second.value;
  }
};

/// It is sorted by slot.
using ListedGeometry = std::vector<ListedBuffer>;

}  // namespace detail

/// A program and a pipeline that was created from it, as a recorder's use() takes them. It is the
/// base of each API's DrawPipeline. A value, which keeps the program's layout alive.
class AnyDrawPipeline {
 protected:
  friend struct detail::Access;

  detail::ListedPipeline state_;
};

/// The vertex and index buffers that a mesh is a range of. It is the base of each API's
/// DrawGeometry. A value.
class AnyDrawGeometry {
 protected:
  friend struct detail::Access;

  /// It takes the place of any buffer at that slot.
  void put(const detail::ListedBuffer& buffer);

  detail::ListedGeometry state_;
};

/// Names a draw of a list for as long as the draw exists. The default one names none.
struct DrawHandle {
  /// Its `index` is the draw's place in the list.
  RowHandle place;

  friend bool operator==(const DrawHandle&, const DrawHandle&) = default;
};

/// Draws of a table's rows, each with a mesh and perhaps a material. Made by Context::draw_list(),
/// and given to upload() and then to a recorder's draw(), with any program that takes the rows.
///
/// They are drawn in the order of their places. A new draw takes the place of an erased one, or
/// else goes last. On the batch route, draw() records one call for each stretch of draws that
/// bind alike, and an edit costs the same in a list of any length. docs/lists.md says when draw()
/// must walk the list instead.
///
/// A list of Order::any is drawn by pipeline, then by geometry, then by bindings and then by mesh,
/// in an order that depends only on the calls that it and its uploads were given. Its draws may
/// have pipelines and geometry of their own: either all of them, or none.
///
/// A shared handle. It keeps its table and its materials alive, and a row that it draws can't be
/// erased. Any number of threads may draw it while none edits or uploads it; an edit, or dropping
/// it, counts as an edit of the table too. It may be dropped while its frames are in flight.
///
/// Its calls fail with stale_handle for a draw or a row that does not exist, and with
/// invalid_argument for a material of another family. They then change nothing.
class DrawList {
 public:
  /// Adds a draw. Without a material, it takes the one that the recorder's set() gave.
  Result<DrawHandle> insert(const Mesh& mesh, RowHandle row, const AnyMaterial& material = {});
  /// The same with a pipeline and geometry of its own. On Vulkan they must live for as long as the
  /// list or an unfinished frame draws them. `geometry` needs every vertex buffer that the pipeline
  /// reads.
  ///
  /// Fails with invalid_argument unless the list is of Order::any and the pipeline is a graphics
  /// pipeline of its family; for a null buffer; and for an indexed mesh without an index buffer.
  Result<DrawHandle> insert(const AnyDrawPipeline& pipeline, const AnyDrawGeometry& geometry,
                            const Mesh& mesh, RowHandle row, const AnyMaterial& material = {});
  /// Gives a draw another mesh, row and material. It keeps its handle, its place, and any pipeline
  /// and geometry.
  Result<void> set(DrawHandle draw, const Mesh& mesh, RowHandle row,
                   const AnyMaterial& material = {});
  /// The same with another pipeline and geometry. Fails as insert() does.
  Result<void> set(DrawHandle draw, const AnyDrawPipeline& pipeline,
                   const AnyDrawGeometry& geometry, const Mesh& mesh, RowHandle row,
                   const AnyMaterial& material = {});
  /// Frees the draw's place, and lets go of all that it had.
  Result<void> erase(DrawHandle draw);
  /// The list has copies of its materials, which an edit of yours does not reach. This gives
  /// `after` to each draw that has `before`, at a cost that follows their number. It returns how
  /// many it found: none, if `before` was edited since the list got it.
  Result<std::uint32_t> replace(const AnyMaterial& before, const AnyMaterial& after);
  /// The same for a pipeline, as after a reload, and for geometry, as after a buffer grew. They
  /// fail as insert() does, and if `before` has an index buffer and `after` has none.
  Result<std::uint32_t> replace(const AnyDrawPipeline& before, const AnyDrawPipeline& after);
  Result<std::uint32_t> replace(const AnyDrawGeometry& before, const AnyDrawGeometry& after);

  /// False once that draw is erased.
  [[nodiscard]] bool contains(DrawHandle draw) const;
  /// Draws that exist.
  [[nodiscard]] std::uint32_t size() const;
  /// One more than the highest place that a draw ever had.
  [[nodiscard]] std::uint32_t extent() const;

 private:
  friend struct detail::Access;
  explicit DrawList(std::shared_ptr<DrawListState> state) : state_(std::move(state)) {}

  std::shared_ptr<DrawListState> state_;
};

/// One place of a list as a shader reads it: an indirect command of either kind, and its row.
/// For Mesh::tasks(), the first three members are the workgroups in x, y and z.
struct ListedDraw {
  std::uint32_t count;
  std::uint32_t instances;
  std::uint32_t first;
  std::uint32_t base;
  std::uint32_t first_instance;
  std::uint32_t row;
};
FERRY_FIELDS(ListedDraw, count, instances, first, base, first_instance, row);

/// Draws that a compute shader picks from a DrawList, as for culling. Made by
/// Context::gpu_draw_list(), written by Recorder::dispatch_into(), and given to draw().
///
///     struct Draw { uint count, instances, first, base, first_instance, row; };
///     layout(...) readonly buffer All { Draw all[]; };          // bind("All", list)
///     layout(...) buffer Visible { uint count; Draw visible[]; };
///     ...
///     if (all[i].instances != 0 && in_view(objects[all[i].row]))
///       visible[atomicAdd(count, 1)] = all[i];
///
/// `all` has a Draw for each place of the list, all zeros where one was erased, and `visible` has
/// room for as many. The first five words are the indirect command. A shader may change the mesh,
/// as for a level of detail, and must keep the rest.
///
/// webgpu::picked_draws() has the same in WGSL.
///
/// Nothing is bound between its draws, so drawing it fails with unsupported unless the rows are on
/// the batch route, the meshes are all indexed or all not, and the materials need the same
/// bindings.
///
/// A shared handle, which keeps its list alive. It may be dropped while its frames are in flight.
class GpuDrawList {
 private:
  friend struct detail::Access;
  explicit GpuDrawList(std::shared_ptr<GpuDrawListState> state) : state_(std::move(state)) {}

  std::shared_ptr<GpuDrawListState> state_;
};

}  // namespace ferry
