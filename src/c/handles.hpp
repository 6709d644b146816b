// What stands behind the C API's opaque handles. Each graphics API's file derives its own.
#pragma once

#include <ferry/ferry.h>
#include <ferry/record/recorder.hpp>
#include <ferry/resources/draw_list.hpp>

#include <deque>
#include <mutex>
#include <string>
#include <vector>

namespace ferry::c {

enum class Api : std::uint8_t { vulkan, webgpu };

/// A handle that belongs to one graphics API.
struct ApiHandle {
  explicit ApiHandle(Api own) : api(own) {}
  ApiHandle(const ApiHandle&) = delete;
  ApiHandle& operator=(const ApiHandle&) = delete;
  virtual ~ApiHandle() = default;

  const Api api;
};

/// A layout's blocks and resources as C structs, with the strings that those point to.
struct Listing {
  std::vector<FerryBlockInfo> blocks;
  std::vector<FerryResourceInfo> resources;
  std::deque<std::vector<FerryMemberInfo>> members;
  std::deque<std::string> strings;
};

/// Draws with `bytes`, which are a whole value of `block`.
using DrawCall = void (*)(FerryRecorder& recorder, detail::PackedMesh mesh,
                          const FerryMaterial* material, const FerryId& block, const void* bytes);

/// The calls that suit one block, and the size of its value.
struct DrawCalls {
  DrawCall without_material;
  DrawCall with_material;
  /// For an id that they do not serve, this is a size that no object can have.
  std::uint64_t size = UINT64_MAX / 2 + 1;
};
DrawCalls draw_calls_for(const ParameterId& block);

}  // namespace ferry::c

struct FerryType {
  ferry::Type type;
};

struct FerryId {
  ferry::ParameterId id;
  ferry::c::DrawCalls draws = ferry::c::draw_calls_for(id);
};

/// It has no virtual functions and holds the material itself, since every draw reads one.
struct FerryMaterial {
  ferry::AnyMaterial material;
  ferry::c::Api api;
};

struct FerryList {
  ferry::DrawList list;
  ferry::c::Api api;
};

struct FerryTable : ferry::c::ApiHandle {
  FerryTable(ferry::c::Api own, ferry::AnyRows table) : ApiHandle(own), rows(std::move(table)) {}

  ferry::AnyRows rows;
};

struct FerryFrame : ferry::c::ApiHandle {
  using ApiHandle::ApiHandle;

  [[nodiscard]] virtual const ferry::AnyFrame& any() const = 0;
};

struct FerryContext : ferry::c::ApiHandle {
  using ApiHandle::ApiHandle;

  [[nodiscard]] virtual FerryFrame* begin_frame(ferry::FrameNumber number,
                                                ferry::FrameNumber last_finished) const = 0;
  [[nodiscard]] virtual FerryStatistics statistics() const = 0;
};

struct FerryLayout : ferry::c::ApiHandle {
  using ApiHandle::ApiHandle;

  [[nodiscard]] virtual const ferry::AnyLayout& any() const = 0;
  [[nodiscard]] virtual ferry::Result<FerryMaterial*> create_material() const = 0;
  [[nodiscard]] virtual ferry::Result<FerryTable*> create_table(
      const ferry::Address& block) const = 0;
  [[nodiscard]] virtual ferry::Result<ferry::DrawList> create_list(const ferry::AnyRows& table,
                                                                   ferry::Order order) const = 0;

  /// Few hosts list each of their programs, so the first call to ask fills this in.
  mutable ferry::c::Listing listing;
  mutable std::once_flag is_listed;
};

struct FerryProgram : ferry::c::ApiHandle {
  using ApiHandle::ApiHandle;

  [[nodiscard]] virtual const FerryLayout& layout() const = 0;
};

/// Like a Batch, it is a second way into the recording of an API's Recorder. So a draw finds its
/// cursor at a fixed offset, with no virtual call.
struct FerryRecorder : ferry::c::ApiHandle, ferry::AnyCommands {
  using AnyCommands::begin_batch;
  using AnyCommands::bind_for;
  using AnyCommands::end_batch;
  using AnyCommands::erase;
  using AnyCommands::recording_;
  using ApiHandle::ApiHandle;

  virtual void scissor(std::uint32_t x, std::uint32_t y, std::uint32_t width,
                       std::uint32_t height) = 0;
  virtual void viewport(float x, float y, float width, float height, float min_depth,
                        float max_depth) = 0;
  virtual void stencil_reference(std::uint32_t reference) = 0;
  virtual ferry::Result<void> finish() = 0;
  [[nodiscard]] virtual ferry::RecordCounts counts() const = 0;

  /// Keeps `error` for finish(), if it is the first.
  void stop(ferry::Error error) const;
  /// Puts a call's arguments into `values`. Returns false if they stopped the recorder.
  bool gather(const char* call, const FerryArgument* arguments, std::size_t count);

  /// A call's list of FerryArgument as the core takes it. They keep their room from call to call.
  std::vector<ferry::detail::Value> values;
  std::vector<ferry::Bytes> blocks;
  std::vector<ferry::TableRow> rows;
};
