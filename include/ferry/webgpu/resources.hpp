// Declares a program's textures, samplers and storage buffers, and names the objects that fill
// them. ferry writes their WGSL variables, as it does the blocks'.
#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/layout/type.hpp>
#include <ferry/plan/route.hpp>
#include <ferry/webgpu/header.hpp>

#include <cstdint>
#include <string>
#include <variant>

namespace ferry::webgpu {

/// Made by the functions below. Its frequency says which blocks it shares a bind group with.
struct ResourceDeclaration {
  std::string name;
  Frequency frequency = Frequency::per_material;
  /// ferry fills in `binding` and `visibility`.
  WGPUBindGroupLayoutEntry layout{};
  /// A storage buffer has one of these two.
  Type element = {};
  std::string wgsl_type = {};
  /// How the elements lie: as in storage_array(), block_rows() or picked_draws().
  enum class Form : std::uint8_t { packed, block_rows, counted };
  Form form = Form::packed;
};

/// `var name: texture_2d<f32>`, or the texture of another sample type and dimension.
ResourceDeclaration texture(std::string name, Frequency frequency,
                            WGPUTextureSampleType sample_type = WGPUTextureSampleType_Float,
                            WGPUTextureViewDimension dimension = WGPUTextureViewDimension_2D,
                            bool multisampled = false);

/// `var name: sampler`, or `sampler_comparison`.
ResourceDeclaration sampler(std::string name, Frequency frequency,
                            WGPUSamplerBindingType type = WGPUSamplerBindingType_Filtering);

/// `var name: texture_storage_2d<format, write>`, or that of another access and dimension.
ResourceDeclaration storage_texture(
    std::string name, Frequency frequency, WGPUTextureFormat format,
    WGPUStorageTextureAccess access = WGPUStorageTextureAccess_WriteOnly,
    WGPUTextureViewDimension dimension = WGPUTextureViewDimension_2D);

/// The most that any program gets. One whose vertex stage uses the buffer gets `read`, as WebGPU
/// demands, and so does one that never writes to a storage_array(). All programs of a layout() get
/// the most, so declare a second array to read a table in a pass that also draws its rows.
enum class Access : std::uint8_t { read, read_write };

/// `var<storage, access> name: wgsl_type`, for a Buffer of yours. The type may be one that your
/// WGSL declares.
ResourceDeclaration storage_buffer(std::string name, Frequency frequency, std::string wgsl_type,
                                   Access access = Access::read);

/// `var<storage, access> name: array<T>`, for a Table or a Buffer of yours. Its layout is that of
/// Packing::wgsl_storage. If T has a bool, the elements are `StoredT`, with a u32 in its place.
/// They are `StoredT` too if T has a struct of x, y, z or the like, and a vector there would move
/// bytes.
ResourceDeclaration storage_array(std::string name, Frequency frequency, Type element,
                                  Access access = Access::read);
template <class T>
ResourceDeclaration storage_array(std::string name, Frequency frequency,
                                  Access access = Access::read) {
  return storage_array(std::move(name), frequency, Type(host_type<T>), access);
}

/// The same for a Table that was made for a block on the batch route, whose rows are padded as a
/// uniform is. `name_at(index)` gives a row as a T. To write one, assign to `name[index].value` or
/// its members, among which a bool is a u32 and a small element of an array has a `value` too.
ResourceDeclaration block_rows(std::string name, Frequency frequency, Type row,
                               Access access = Access::read);
template <class T>
ResourceDeclaration block_rows(std::string name, Frequency frequency,
                               Access access = Access::read) {
  return block_rows(std::move(name), frequency, Type(host_type<T>), access);
}

/// `var<storage, read_write> name: { count: atomic<u32>, draws: array<ListedDraw> }`, for
/// Recorder::dispatch_into(). The list to pick from is a `storage_array<ListedDraw>`:
///
///     if (i < arrayLength(&listed) && listed[i].instances != 0 &&
///     in_view(objects_at(listed[i].row)))
///     {
///       visible.draws[atomicAdd(&visible.count, 1u)] = listed[i];
///     }
ResourceDeclaration picked_draws(std::string name, Frequency frequency);

/// A range of one of your buffers.
struct Buffer {
  WGPUBuffer buffer = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = WGPU_WHOLE_SIZE;
};

/// ferry holds a reference to each for as long as it needs it.
using HostObject = std::variant<WGPUTextureView, WGPUSampler, Buffer>;

}  // namespace ferry::webgpu
