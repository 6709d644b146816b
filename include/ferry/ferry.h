/* ferry's C API, for C99, C++17 and the bindings of other languages. docs/c.md is the guide.
 *
 * Include <vulkan/vulkan.h> or <webgpu/webgpu.h> first to get the ferry_vk_ or ferry_wgpu_ calls.
 *
 * These rules hold for every call:
 * - A call that can fail returns a FerryResult, or a handle that is null on failure. It then fills
 *   in `error`, which may be null. A call that succeeds leaves `error` as it was.
 * - A null handle or pointer, or a handle of the other graphics API, is FERRY_INVALID_ARGUMENT
 *   unless the declaration allows it. A call that has no error to return does nothing, or returns
 *   zeros. If ferry gets no memory from the C++ heap, the process ends.
 * - ferry copies what it needs of structs, arrays and strings before a call returns. A member that
 *   is zero has its default, so start each struct as zeros.
 * - Each handle that you are given is yours to destroy, in any order and even while its frames are
 *   in flight. On Vulkan, destroy the last one after the GPU has finished, and before the VkDevice.
 * - Any number of threads may use a handle at once through pointers to const. A call that takes a
 *   pointer that is not const needs that handle to itself.
 */
#ifndef FERRY_FERRY_H
#define FERRY_FERRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FERRY_LINKAGE extern "C"
#else
#define FERRY_LINKAGE
#endif

#if defined(_WIN32) && defined(FERRY_BUILDING_C_API)
#define FERRY_API FERRY_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define FERRY_API FERRY_LINKAGE __attribute__((visibility("default")))
#else
#define FERRY_API FERRY_LINKAGE
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C. */

/* ---- Errors ---- */

/** The kind of a failure. After success, these are the codes of <ferry/error.hpp>. */
typedef uint32_t FerryResult;
enum {
  FERRY_SUCCESS,
  FERRY_INVALID_ARGUMENT,  /**< A null handle, a zero size, an index out of range. */
  FERRY_INVALID_SHADER,    /**< The SPIR-V is truncated or malformed. */
  FERRY_UNSUPPORTED,       /**< It is valid, but uses something that ferry does not handle. */
  FERRY_STAGE_CONFLICT,    /**< Two stages declare one binding in ways that can't both hold. */
  FERRY_NOT_FOUND,         /**< No block, member or resource has that name or slot. */
  FERRY_AMBIGUOUS,         /**< More than one has. */
  FERRY_MISSING_MEMBER,    /**< The shader's block has a member that the declared type lacks. */
  FERRY_TYPE_MISMATCH,     /**< A value or an object is not of the type that the shader has. */
  FERRY_ROUTE_UNAVAILABLE, /**< A route that was named can't serve this block on this device. */
  FERRY_LIMIT_EXCEEDED,    /**< Past a limit of the device or a stated limit of ferry. */
  FERRY_MISSING_VALUE,     /**< A draw reads a block or resource that was never given. */
  FERRY_WRONG_ORDER,       /**< A call was made at a time when it can't be honoured. */
  FERRY_STALE_HANDLE,      /**< A row or a draw was erased, or is another table's or list's. */
  FERRY_UPLOAD_PENDING,    /**< A draw reads a table that changed since its upload. */
  FERRY_OVER_BUDGET,       /**< Unfinished frames hold all the memory that ferry may use. */
  FERRY_DRIVER_FAILURE     /**< The driver refused a call. */
};

typedef struct FerryError {
  FerryResult code;
  /** One line that names the cause, and ends in a zero. A longer line loses its middle. */
  char message[1024];
} FerryError;

/** Such as "success" or "missing_member", or else "unknown". The string is never freed. */
FERRY_API const char* ferry_result_name(FerryResult result);

/* ---- Handles ---- */

/** ferry's state for one device. */
typedef struct FerryContext FerryContext;
/** How you lay out a value in your own memory. */
typedef struct FerryType FerryType;
/** The blocks and resources that some programs share, with their pipeline layout. */
typedef struct FerryLayout FerryLayout;
/** The shaders of one pipeline, rewritten for their layout. */
typedef struct FerryProgram FerryProgram;
/** A block, a member or a resource that was looked up once. */
typedef struct FerryId FerryId;
/** Values for some of a layout's blocks, and objects for some of its resources. */
typedef struct FerryMaterial FerryMaterial;
/** Per-object values that last across frames, in the GPU's memory. */
typedef struct FerryTable FerryTable;
/** Draws of a table's rows that last across frames. */
typedef struct FerryList FerryList;
/** One frame's right to memory. */
typedef struct FerryFrame FerryFrame;
/** Records into one command buffer or pass. */
typedef struct FerryRecorder FerryRecorder;

FERRY_API void ferry_context_destroy(FerryContext* context);
FERRY_API void ferry_type_destroy(FerryType* type);
FERRY_API void ferry_layout_destroy(FerryLayout* layout);
FERRY_API void ferry_program_destroy(FerryProgram* program);
FERRY_API void ferry_id_destroy(FerryId* id);
FERRY_API void ferry_material_destroy(FerryMaterial* material);
FERRY_API void ferry_table_destroy(FerryTable* table);
/** It counts as an edit of the list's table. */
FERRY_API void ferry_list_destroy(FerryList* list);
/** The frame and its recorders go on. */
FERRY_API void ferry_frame_destroy(FerryFrame* frame);
/** It finishes first. An error that nobody was given goes to the log, or to standard error. */
FERRY_API void ferry_recorder_destroy(FerryRecorder* recorder);

/* ---- Contexts, which ferry_vk_context_create() and ferry_wgpu_context_create() make ---- */

typedef struct FerryContextOptions {
  /** The most that ferry holds in buffers and descriptor pools. The default is 1 GiB. */
  uint64_t budget_bytes;
  /** If not null, these stand in for the environment variable FERRY_ROUTES. */
  const char* route_rules;
  /** If not null, it is told each program's plan and each error that nobody was given, a line at a
   * time, on the thread that made the call. It must work until the last handle is destroyed. */
  void (*log)(void* user, const char* line);
  void* log_user;
} FerryContextOptions;

/** What a context holds now. WebGPU tells only the first two. */
typedef struct FerryStatistics {
  uint64_t pages;
  uint64_t page_bytes;
  uint64_t device_local_bytes;
  uint64_t descriptor_pools;
  uint64_t descriptor_sets;
} FerryStatistics;

FERRY_API FerryStatistics ferry_context_statistics(const FerryContext* context);

/* ---- Types and values ---- */

/** An offset that puts a member after the one before it, as in a C struct. */
#define FERRY_NEXT_OFFSET UINT32_MAX

typedef struct FerryMember {
  /** That of the shader's member which it fills. */
  const char* name;
  /** As ferry_type_create() takes it. It is read only if `type` is null. */
  const char* spelling;
  uint32_t offset;
  const FerryType* type;
} FerryMember;

/** A number, vector or matrix as GLSL spells it ("float", "uvec2", "mat3x2"), with any lengths of
 * arrays ("vec4[8]", "mat4[]"). Nothing is padded, a matrix lies column after column, and a "bool"
 * is one byte. ferry repacks values for the shaders. */
FERRY_API FerryType* ferry_type_create(const char* spelling, FerryError* error);

/** A struct. Members may not overlap, and only the last can be a runtime array. A `size` of 0
 * stands for that of a C struct of these members. */
FERRY_API FerryType* ferry_type_create_struct(const char* name, const FerryMember* members,
                                              size_t member_count, uint32_t size,
                                              FerryError* error);

/** `count` elements that lie `stride` bytes apart; 0 stands for no padding. A `count` of 0 makes a
 * runtime array: in a value's bytes, any number of elements follow from the array's offset on. */
FERRY_API FerryType* ferry_type_create_array(const FerryType* element, uint32_t count,
                                             uint32_t stride, FerryError* error);

/** A value is passed as a FerryScalar, a pointer and a count. It is either the member's own bytes,
 * or just as many numbers as the member has, with no padding and a matrix column after column.
 * Floats must have the member's width. An integer also fills a wider one of the same signedness. */
typedef uint32_t FerryScalar;
enum {
  FERRY_BYTES,
  FERRY_BOOL,
  FERRY_I8,
  FERRY_U8,
  FERRY_I16,
  FERRY_U16,
  FERRY_F16,
  FERRY_I32,
  FERRY_U32,
  FERRY_F32,
  FERRY_I64,
  FERRY_U64,
  FERRY_F64
};

/** Names a block, a resource or a member, by `id` if that is not null and else by `path`. A path
 * starts with the block's name, as in "surface.layers[2].tint". */
typedef struct FerryAddress {
  const char* path;
  const FerryId* id;
} FerryAddress;

/* ---- Declaring blocks ---- */

/** How often a value changes. It guides the choice of routes, and forbids nothing. */
typedef uint32_t FerryFrequency;
enum { FERRY_PER_FRAME, FERRY_PER_MATERIAL, FERRY_PER_DRAW };

/** One way to deliver a block; see docs/routes.md. A route that you name is used or is an error. */
typedef uint32_t FerryRoute;
enum {
  FERRY_ROUTE_AUTO,
  FERRY_ROUTE_UNIFORM,
  FERRY_ROUTE_DYNAMIC,
  FERRY_ROUTE_PUSH,
  FERRY_ROUTE_BATCH,
  FERRY_ROUTE_INLINE,
  FERRY_ROUTE_PUSH_DESCRIPTOR
};

/** Where Vulkan's shaders have a block. Any but the first lets you declare it before a shader is at
 * hand, or in stripped SPIR-V. */
typedef uint32_t FerryPlace;
enum {
  FERRY_PLACE_BY_NAME,
  FERRY_PLACE_UNIFORM,
  FERRY_PLACE_STORAGE,
  FERRY_PLACE_WRITABLE_STORAGE,
  FERRY_PLACE_PUSH
};

/** Who records a program's draws. If ferry does, it may merge them through instancing, so the
 * pipeline has no instance-rate attributes. If the host does, it calls ferry_prepare() first. */
typedef uint32_t FerryDrawnBy;
enum { FERRY_DRAWN_BY_FERRY, FERRY_DRAWN_BY_HOST };

/** The value that the member at `path` starts with, in place of zero. */
typedef struct FerryDefault {
  const char* path;
  FerryScalar scalar;
  const void* data;
  size_t count;
} FerryDefault;

typedef struct FerryBlock {
  /** That of the shader's variable, or of its block type. */
  const char* name;
  FerryFrequency frequency;
  /** If null, the block takes its members and their offsets from the SPIR-V that the layout or the
   * program is made with. WebGPU needs a type. */
  const FerryType* type;
  FerryRoute route;
  FerryPlace place;
  /** These two are read for a uniform or storage place. */
  uint32_t set;
  uint32_t binding;
  /** A block with a default never lacks a value. */
  const FerryDefault* defaults;
  size_t default_count;
  /** Lets the shaders have members that `type` lacks, which are then zero. For those that only
   * later shaders will have, a Vulkan layout keeps `zeroed_room` bytes in each value, or 64. */
  bool zero_missing;
  uint32_t zeroed_room;
} FerryBlock;

/* ---- What layouts and programs tell ---- */

/** The program as its layout, for any call that takes one. It lives as long as `program`, and is
 * not yours to destroy. */
FERRY_API const FerryLayout* ferry_program_layout(const FerryProgram* program);

/** A number, a vector, a matrix or an array of those. Structs are listed member by member. */
typedef struct FerryMemberInfo {
  const char* path;
  /** Such as "vec3" or "float[4]". */
  const char* spelling;
  /** These two are in the bytes of the block's value. */
  uint32_t offset;
  uint32_t size;
  /** The numbers that it takes. A runtime array has FERRY_BYTES and 0. */
  FerryScalar scalar;
  uint32_t count;
} FerryMemberInfo;

typedef struct FerryBlockInfo {
  const char* name;
  FerryFrequency frequency;
  /** Both are UINT32_MAX for a block of push constants. */
  uint32_t set;
  uint32_t binding;
  /** The bytes of a whole value, without the elements of a runtime array. */
  uint32_t size;
  /** The route that it got, and why. */
  FerryRoute route;
  const char* reason;
  /** Whether the program reads it. A layout says true. */
  bool is_read;
  const FerryMemberInfo* members;
  size_t member_count;
} FerryBlockInfo;

typedef uint32_t FerryResourceKind;
enum {
  FERRY_COMBINED_IMAGE_SAMPLER,
  FERRY_SAMPLED_IMAGE,
  FERRY_SAMPLER,
  FERRY_STORAGE_IMAGE,
  FERRY_UNIFORM_BUFFER,
  FERRY_STORAGE_BUFFER,
  FERRY_UNIFORM_TEXEL_BUFFER,
  FERRY_STORAGE_TEXEL_BUFFER,
  FERRY_INPUT_ATTACHMENT,
  FERRY_ACCELERATION_STRUCTURE
};

/** A texture, a sampler or a buffer that you bind. */
typedef struct FerryResourceInfo {
  const char* name;
  FerryResourceKind kind;
  uint32_t set;
  uint32_t binding;
  /** Descriptors in the binding. */
  uint32_t count;
  /** Whether it was declared per material, or shares a set with a block that was. */
  bool is_per_material;
  bool is_read;
} FerryResourceInfo;

/** These two return an array and write its length to `count`. The arrays and their strings live as
 * long as `layout`. Blocks are in the order of their declaration. */
FERRY_API const FerryBlockInfo* ferry_layout_blocks(const FerryLayout* layout, size_t* count);
FERRY_API const FerryResourceInfo* ferry_layout_resources(const FerryLayout* layout, size_t* count);

/** Looks up a block, a member or a resource. The id serves all of the layout's programs and their
 * reloads, and the bytes that go with it keep their layout. Fails with FERRY_NOT_FOUND, naming the
 * nearest name if it looks like a slip. */
FERRY_API FerryId* ferry_id_create(const FerryLayout* layout, const char* path, FerryError* error);
/** The same by set and binding, which works in stripped SPIR-V too. */
FERRY_API FerryId* ferry_id_create_at(const FerryLayout* layout, uint32_t set, uint32_t binding,
                                      FerryError* error);

/* ---- Materials ----
 * Edit or destroy a material at any time: no draw that was already recorded sees that. An edit that
 * fails leaves it as it was. */

/** A material for all programs of `layout`. Its per-material blocks start at their defaults or at
 * zero, and it has the layout's default objects. */
FERRY_API FerryMaterial* ferry_material_create(const FerryLayout* layout, FerryError* error);
/** A snapshot, which shares everything with `material` until one of the two is edited. */
FERRY_API FerryMaterial* ferry_material_copy(const FerryMaterial* material, FerryError* error);

/** These two take a member or a whole block. They fail with FERRY_NOT_FOUND, FERRY_TYPE_MISMATCH or
 * FERRY_INVALID_ARGUMENT, naming the member. */
FERRY_API FerryResult ferry_material_set(FerryMaterial* material, FerryAddress where,
                                         FerryScalar scalar, const void* data, size_t count,
                                         FerryError* error);
FERRY_API FerryResult ferry_material_get(const FerryMaterial* material, FerryAddress where,
                                         FerryScalar scalar, void* data, size_t count,
                                         FerryError* error);

/** Between these two, any number of edits make one new version, and a draw that is given the
 * material is skipped. If the end fails, the edit stays open. */
FERRY_API FerryResult ferry_material_begin_edit(FerryMaterial* material, FerryError* error);
FERRY_API FerryResult ferry_material_end_edit(FerryMaterial* material, FerryError* error);

/** Errors name the material by this. */
FERRY_API FerryResult ferry_material_set_name(FerryMaterial* material, const char* name,
                                              FerryError* error);
/** Copies the name as snprintf() would, and returns its whole length. `name` may be null. */
FERRY_API size_t ferry_material_get_name(const FerryMaterial* material, char* name, size_t size);

/** Fails with FERRY_MISSING_VALUE, naming all that is lacking, unless the material has every
 * per-material block and resource that the program reads, or that the layout has. */
FERRY_API FerryResult ferry_material_check(const FerryMaterial* material, const FerryLayout* layout,
                                           FerryError* error);

/* ---- Tables and lists ----
 * Edits change a copy on the CPU, and an upload sends what changed. It is an error to draw a row
 * that changed since the last upload. */

/** Names a row of a table for as long as it exists, and no other ever. Zeros name none. */
typedef struct FerryRow {
  /** The row's place, as a shader indexes it. */
  uint32_t index;
  uint32_t generation;
  uint64_t owner;
} FerryRow;

/** The same for a draw of a list. */
typedef struct FerryListDraw {
  FerryRow place;
} FerryListDraw;

typedef uint32_t FerryMeshSource; /**< Any other value than these stands for vertices. */
enum { FERRY_INDICES, FERRY_VERTICES, FERRY_TASKS };

/** `count` indices or vertices from `first` on, of the geometry that is bound. A program with a
 * mesh shader takes FERRY_TASKS, and the first three members are then its workgroups in x, y and z.
 */
typedef struct FerryMesh {
  uint32_t count;
  uint32_t first;
  /** It is added to each index. */
  int32_t vertex_offset;
  FerryMeshSource source;
} FerryMesh;

/** An empty table. Its rows are values of a declared block, for ferry_draw_row(), or elements of a
 * storage block that is one runtime array, for ferry_bind_table(). */
FERRY_API FerryTable* ferry_table_create(const FerryLayout* layout, FerryAddress block,
                                         FerryError* error);
/** Adds a row whose members are at their defaults or at zero, and writes its handle to `row`. */
FERRY_API FerryResult ferry_table_insert(FerryTable* table, FerryRow* row, FerryError* error);
/** Fails with FERRY_WRONG_ORDER while a list draws the row. */
FERRY_API FerryResult ferry_table_erase(FerryTable* table, FerryRow row, FerryError* error);
/** These two take a member or the whole row, as a material's calls do. A path starts with the name
 * that the table was made for. */
FERRY_API FerryResult ferry_table_set(FerryTable* table, FerryRow row, FerryAddress where,
                                      FerryScalar scalar, const void* data, size_t count,
                                      FerryError* error);
FERRY_API FerryResult ferry_table_get(const FerryTable* table, FerryRow row, FerryAddress where,
                                      FerryScalar scalar, void* data, size_t count,
                                      FerryError* error);

/** With FERRY_ORDER_ANY, a batch or a list groups its draws by pipeline, buffers, bindings and
 * mesh. In a batch, the draws of a group keep their order, and none moves across ferry_flush(). */
typedef uint32_t FerryOrder;
enum { FERRY_ORDER_AS_GIVEN, FERRY_ORDER_ANY };

/** An empty list of draws of the rows of `table`, with materials of `layout`. In a list of any
 * order, either all draws have pipelines and geometry of their own, or none has. */
FERRY_API FerryList* ferry_list_create(const FerryLayout* layout, const FerryTable* table,
                                       FerryOrder order, FerryError* error);
/** Adds a draw to a list, and writes its handle to `draw` unless that
 * is null. The list keeps a snapshot of `material`. If that is null, the draw takes the recorder's.
 * An edit of a list counts as an edit of its table. */
FERRY_API FerryResult ferry_list_insert(FerryList* list, FerryMesh mesh,
                                        const FerryMaterial* material, FerryRow row,
                                        FerryListDraw* draw, FerryError* error);
/** Gives a draw another mesh, material and row. It keeps its handle and its place. */
FERRY_API FerryResult ferry_list_set(FerryList* list, FerryListDraw draw, FerryMesh mesh,
                                     const FerryMaterial* material, FerryRow row,
                                     FerryError* error);
FERRY_API FerryResult ferry_list_erase(FerryList* list, FerryListDraw draw, FerryError* error);
/** Gives `after` to each draw that has `before`, and writes their number to `count` unless that is
 * null. It finds none if `before` was edited since the list got it, so edit a copy. */
FERRY_API FerryResult ferry_list_replace(FerryList* list, const FerryMaterial* before,
                                         const FerryMaterial* after, uint32_t* count,
                                         FerryError* error);

/* ---- Frames ---- */

/** Begins frame `number`, and says that all frames up to and including `last_finished` have
 * finished on the GPU (on WebGPU: were submitted) or were abandoned. Their memory is then used
 * again. `number` must be greater than `last_finished`, and not less than in the previous call. */
FERRY_API FerryFrame* ferry_frame_begin(const FerryContext* context, int64_t number,
                                        int64_t last_finished, FerryError* error);

/** Says that nothing recorded for the frame will be submitted. Its memory is used again at once,
 * its uploads are due again, and its number may be begun again. Fails with FERRY_WRONG_ORDER unless
 * it is the newest frame and all its recorders have finished. */
FERRY_API FerryResult ferry_frame_abandon(const FerryFrame* frame, FerryError* error);

/* ---- Recording ----
 * ferry_vk_record() or ferry_wgpu_record_render() makes a recorder, and ferry_vk_use() or
 * ferry_wgpu_use_render() then names the program. The first error is kept for ferry_finish(). A
 * draw that lacks a value or an object is skipped and counted, and later draws go on. Nothing is
 * recorded after any other error, or once the recorder has finished. */

/** Names the layout that the next values are for, before any of its programs is in use. */
FERRY_API void ferry_use_layout(FerryRecorder* recorder, const FerryLayout* layout);

/** Gives a block or one member a value for all later draws, with any program of the layout. */
FERRY_API void ferry_set(FerryRecorder* recorder, FerryAddress where, FerryScalar scalar,
                         const void* data, size_t count);
/** Reads such a value back. An error is returned, and does not stop the recorder. */
FERRY_API FerryResult ferry_get(FerryRecorder* recorder, FerryAddress where, FerryScalar scalar,
                                void* data, size_t count, FerryError* error);
/** Gives all that `material` has, in place of the previous material. What a later call sets or
 * binds overrides that part of it. If it is null, as from a call that failed, its draws are
 * skipped. */
FERRY_API void ferry_set_material(FerryRecorder* recorder, const FerryMaterial* material);
/** Binds a table to a storage block that is one runtime array of its rows. */
FERRY_API void ferry_bind_table(FerryRecorder* recorder, FerryAddress where,
                                const FerryTable* table);

/** Draws each draw of the list. They merge outside a batch too. If they have pipelines and
 * geometry of their own, name your program and bind your buffers again before your next draw. */
FERRY_API void ferry_draw_list(FerryRecorder* recorder, const FerryList* list);

/** Between these two, draws are held back so that they can merge. Batches may nest, and
 * ferry_finish() ends those that are still open. */
FERRY_API void ferry_begin_batch(FerryRecorder* recorder, FerryOrder order);
FERRY_API void ferry_end_batch(FerryRecorder* recorder);
/** Records the draws held back. Call it before you record a command of your own inside a batch. */
FERRY_API void ferry_flush(FerryRecorder* recorder);
/** Says that you bound descriptor sets or bind groups, or pushed constants, so that ferry binds its
 * own again. If you bound a pipeline too, name the program again. */
FERRY_API void ferry_forget_bindings(FerryRecorder* recorder);

/** The graphics API's commands of these names, kept in order with a batch's draws. On Vulkan, the
 * pipeline must list them as dynamic state. */
FERRY_API void ferry_scissor(FerryRecorder* recorder, uint32_t x, uint32_t y, uint32_t width,
                             uint32_t height);
FERRY_API void ferry_viewport(FerryRecorder* recorder, float x, float y, float width, float height,
                              float min_depth, float max_depth);
FERRY_API void ferry_stencil_reference(FerryRecorder* recorder, uint32_t reference);

/** Draws one instance of `mesh`. This is the fastest way to draw. `bytes` are the whole value of
 * `block`, which up to 15 bytes of padding may follow. They and `material` hold for this draw
 * alone, and all else has what the recorder was given. `material` may be null. So may `block`, if
 * `bytes` is null too. */
FERRY_API void ferry_draw(FerryRecorder* recorder, FerryMesh mesh, const FerryMaterial* material,
                          const FerryId* block, const void* bytes, size_t size);
/** The same with a row, for the block that its table was made for. */
FERRY_API void ferry_draw_row(FerryRecorder* recorder, FerryMesh mesh,
                              const FerryMaterial* material, const FerryTable* table, FerryRow row);

/** What holds for one call alone: a block's whole value, a table's row, a material, or several of
 * those. Values and rows override the material's own. */
typedef struct FerryArgument {
  const FerryId* block;
  const void* bytes;
  size_t size;
  const FerryTable* table;
  FerryRow row;
  const FerryMaterial* material;
} FerryArgument;

/** Draws one instance of `mesh` with any number of arguments. */
FERRY_API void ferry_draw_with(FerryRecorder* recorder, FerryMesh mesh,
                               const FerryArgument* arguments, size_t count);
/** The same for any number of instances, which the shader numbers from `first_instance`. */
FERRY_API void ferry_draw_instances(FerryRecorder* recorder, FerryMesh mesh, uint32_t instances,
                                    uint32_t first_instance, const FerryArgument* arguments,
                                    size_t count);
/** Dispatches a compute program. On Vulkan, the barriers around it are yours to record. */
FERRY_API void ferry_dispatch(FerryRecorder* recorder, uint32_t x, uint32_t y, uint32_t z,
                              const FerryArgument* arguments, size_t count);
/** For a program of FERRY_DRAWN_BY_HOST: binds all that its next draws or dispatches read. Record
 * yours if it returns true. If not, ferry_finish() says why. */
FERRY_API bool ferry_prepare(FerryRecorder* recorder, const FerryArgument* arguments, size_t count);

/** What a recorder recorded; <ferry/counts.hpp> has the particulars. */
typedef struct FerryCounts {
  /** Draws, and the draw commands that they became. */
  uint64_t draws;
  uint64_t draw_calls;
  uint64_t dispatches;
  /** Calls that lacked a value or an object. The counts above leave them out. */
  uint64_t draws_skipped;
  uint64_t set_binds;
  uint64_t binds_saved;
  uint64_t set_writes;
  uint64_t bytes_used;
  uint64_t bytes_padded;
  uint64_t bytes_uploaded;
} FerryCounts;

/** Makes the data visible to the GPU, and returns the recorder's first error. Call it before you
 * submit. After an error the commands are still valid. It fills in `counts` either way, unless that
 * is null. The recorder is still yours to destroy. */
FERRY_API FerryResult ferry_finish(FerryRecorder* recorder, FerryCounts* counts, FerryError* error);
/** After ferry_finish(), says in words what kept draws from merging. As snprintf() does, it writes
 * at most `size` bytes, the last of them a zero, and returns the length of the whole text. That is
 * 0 if nothing is to be gained. */
FERRY_API size_t ferry_advice(const FerryRecorder* recorder, char* text, size_t size);

#endif /* FERRY_FERRY_H */

/* ==== Vulkan ==== */

#if defined(VK_VERSION_1_1) && !defined(FERRY_FERRY_H_VULKAN)
#define FERRY_FERRY_H_VULKAN

/** The optional device features that ferry may use; <ferry/vulkan/features.hpp> says what each
 * stands for. ferry needs none of them. */
typedef uint32_t FerryVkFeatures;
enum {
  FERRY_VK_MULTI_DRAW_INDIRECT = 1 << 0,
  FERRY_VK_DRAW_INDIRECT_FIRST_INSTANCE = 1 << 1,
  FERRY_VK_INLINE_UNIFORM_BLOCK = 1 << 2,
  FERRY_VK_PUSH_DESCRIPTOR = 1 << 3,
  FERRY_VK_STORAGE_8_BIT = 1 << 4,
  FERRY_VK_STORAGE_16_BIT = 1 << 5,
  FERRY_VK_DESCRIPTOR_INDEXING = 1 << 6,
  FERRY_VK_DRAW_INDIRECT_COUNT = 1 << 7
};

/** The features of a device that is made with `info`. */
FERRY_API FerryVkFeatures ferry_vk_features(const VkDeviceCreateInfo* info);

/** What SPIR-V was compiled from. Stripped SPIR-V with a matrix in a block needs to be told. */
typedef uint32_t FerryLanguage;
enum {
  FERRY_LANGUAGE_DETECT,
  FERRY_LANGUAGE_GLSL,
  FERRY_LANGUAGE_HLSL,
  FERRY_LANGUAGE_SLANG_COLUMN_MAJOR,
  FERRY_LANGUAGE_SLANG_ROW_MAJOR
};

/** Your device, of Vulkan 1.1 or later. */
typedef struct FerryVkContextInfo {
  VkInstance instance;
  VkPhysicalDevice physical_device;
  VkDevice device;
  /** ferry finds every function through this, and links to no Vulkan library. */
  PFN_vkGetInstanceProcAddr get_instance_proc_addr;
  /** What the device was created with, not what it supports. */
  FerryVkFeatures features;
  /** VkApplicationInfo::apiVersion of the instance. The default is 1.1. */
  uint32_t api_version;
  /** The families of all queues that use ferry's data, if there are several. */
  const uint32_t* queue_families;
  size_t queue_family_count;
  FerryContextOptions options;
  /** Is added to the usage of all of ferry's buffers. With
   * VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, which needs the feature bufferDeviceAddress, each
   * FerryVkSlice has its address. */
  VkBufferUsageFlags extra_usage;
} FerryVkContextInfo;

/** Adopts the device. ferry never submits and never waits. */
FERRY_API FerryContext* ferry_vk_context_create(const FerryVkContextInfo* info, FerryError* error);

/** The value of a specialization constant. */
typedef struct FerryVkConstant {
  uint32_t id;
  uint32_t value;
} FerryVkConstant;

/** One stage's SPIR-V. */
typedef struct FerryVkShader {
  const uint32_t* words;
  size_t word_count;
  /** These two are needed only where the module has several entry points. */
  const char* entry_point;
  VkShaderStageFlags stage;
  FerryLanguage language;
  const FerryVkConstant* constants;
  size_t constant_count;
} FerryVkShader;

/** One of your objects: a view with any sampler, a sampler alone, a buffer, a buffer view or an
 * acceleration structure. It must live until the frames that use it have finished, and while a
 * material with it is edited or drawn. */
typedef struct FerryVkObject {
  VkImageView view;
  VkSampler sampler;
  /** The default is GENERAL for a storage image, and else SHADER_READ_ONLY_OPTIMAL. */
  VkImageLayout layout;
  VkBuffer buffer;
  VkDeviceSize offset;
  /** The default is the rest of the buffer. */
  VkDeviceSize size;
  VkBufferView texels;
  /** Its place in an array of descriptors. */
  uint32_t element;
  VkAccelerationStructureKHR acceleration_structure;
} FerryVkObject;

typedef struct FerryVkBinding {
  const char* name;
  FerryVkObject object;
} FerryVkBinding;

/** A texture, a sampler or a buffer that later shaders may read, and may call by another name. */
typedef struct FerryVkResource {
  const char* name;
  FerryFrequency frequency;
  uint32_t set;
  uint32_t binding;
  FerryResourceKind kind;
  /** Descriptors in the binding. The default is 1. */
  uint32_t count;
  /** What a buffer holds. A uniform buffer needs it, and a storage buffer only to take a table. */
  const FerryType* type;
} FerryVkResource;

/** A descriptor set that you allocate, write and bind yourself. `layout` was created from `info`,
 * and must live for as long as you create pipelines. */
typedef struct FerryVkHostSet {
  uint32_t set;
  VkDescriptorSetLayout layout;
  const VkDescriptorSetLayoutCreateInfo* info;
} FerryVkHostSet;

/** The length of a descriptor array that the shaders leave open. A draw needs element 0, which also
 * stands in for every element that was not bound. */
typedef struct FerryVkArrayLength {
  /** If it is null, the set and the binding single the array out. */
  const char* name;
  uint32_t length;
  uint32_t set;
  uint32_t binding;
} FerryVkArrayLength;

typedef struct FerryVkLayoutInfo {
  /** For debug names and the log. */
  const char* name;
  /** The blocks that ferry is to fill. Each needs a place, unless one of `shaders` declares it. */
  const FerryBlock* blocks;
  size_t block_count;
  /** Stages of any programs. The layout has all that they declare too, so give the permutation
   * that has the most. */
  const FerryVkShader* shaders;
  size_t shader_count;
  const FerryVkResource* resources;
  size_t resource_count;
  /** The stages that may read anything, besides those of `shaders`. The default is vertex, fragment
   * and compute. */
  VkShaderStageFlags stages;
  /** Every new material and every recorder starts with these, such as a white texture. */
  const FerryVkBinding* defaults;
  size_t default_count;
  /** ferry puts these into the pipeline layout, and otherwise leaves them alone. */
  const FerryVkHostSet* host_sets;
  size_t host_set_count;
  const VkPushConstantRange* host_push_ranges;
  size_t host_push_range_count;
  const FerryVkArrayLength* array_lengths;
  size_t array_length_count;
} FerryVkLayoutInfo;

/** A layout whose programs come later. Its pipeline layout depends only on `info` and the device.
 * The error names the block or member that does not match, or the route that can't serve. */
FERRY_API FerryLayout* ferry_vk_layout_create(const FerryContext* context,
                                              const FerryVkLayoutInfo* info, FerryError* error);

/** Adds a program to such a layout, at a cost that does not grow with how many it has. Its shaders
 * may leave out any block, member or resource. Fails, naming the cause, if they read one that the
 * layout lacks. */
FERRY_API FerryProgram* ferry_vk_program_add(const FerryLayout* layout, FerryDrawnBy drawn_by,
                                             const FerryVkShader* stages, size_t stage_count,
                                             FerryError* error);

/** A program with a layout of its own, which takes no others. Its stages are `info->shaders`, and
 * `info` may have no `resources` and no `stages`. */
FERRY_API FerryProgram* ferry_vk_program_create(const FerryContext* context, FerryDrawnBy drawn_by,
                                                const FerryVkLayoutInfo* info, FerryError* error);

/** Makes `program` again from other shaders. Create a pipeline from the result, as its layout may
 * differ. Materials, tables and ids serve both. Edits follow the newest program that you hold, so
 * destroy one that you will not use. An error changes nothing. */
FERRY_API FerryProgram* ferry_vk_program_reload(const FerryProgram* program,
                                                const FerryVkShader* stages, size_t stage_count,
                                                FerryError* error);

typedef struct FerryVkPipelineOptions {
  VkPipelineCache cache;
  const VkAllocationCallbacks* allocator;
  /** Your word that no attribute has the instance rate, where ferry can't see the vertex input. */
  bool all_attributes_per_vertex;
} FerryVkPipelineOptions;

/** Creates a pipeline from `info`, with the program's stages and layout in place of its own. The
 * pipeline is yours to destroy. `options` may be null. */
FERRY_API FerryResult ferry_vk_create_graphics_pipeline(const FerryProgram* program,
                                                        const VkGraphicsPipelineCreateInfo* info,
                                                        const FerryVkPipelineOptions* options,
                                                        VkPipeline* pipeline, FerryError* error);
/** The same for a compute program. `info` may be null too. */
FERRY_API FerryResult ferry_vk_create_compute_pipeline(const FerryProgram* program,
                                                       const VkComputePipelineCreateInfo* info,
                                                       const FerryVkPipelineOptions* options,
                                                       VkPipeline* pipeline, FerryError* error);
/** The same for a ray tracing program, which is FERRY_DRAWN_BY_HOST. The groups of `info` number
 * its shaders in the order in which you gave them. Trace after ferry_prepare(). */
FERRY_API FerryResult ferry_vk_create_ray_tracing_pipeline(
    const FerryProgram* program, const VkRayTracingPipelineCreateInfoKHR* info,
    const FerryVkPipelineOptions* options, VkPipeline* pipeline, FerryError* error);

/** These two are for a pipeline that you create yourself, and live as long as their handle. The
 * shader has the rewritten words and the entry point, or zeros if the program lacks the stage. */
FERRY_API VkPipelineLayout ferry_vk_pipeline_layout(const FerryLayout* layout);
FERRY_API FerryVkShader ferry_vk_program_shader(const FerryProgram* program,
                                                VkShaderStageFlags stage);
/** The same for the shader at `index` among those that you gave, or zeros past the last. */
FERRY_API FerryVkShader ferry_vk_program_shader_at(const FerryProgram* program, size_t index);

/** What a pipeline layout was created from, and shader objects are. It lives as long as its layout.
 */
typedef struct FerryVkLayoutParts {
  const VkDescriptorSetLayout* set_layouts;
  uint32_t set_layout_count;
  const VkPushConstantRange* push_ranges;
  uint32_t push_range_count;
} FerryVkLayoutParts;
FERRY_API FerryVkLayoutParts ferry_vk_layout_parts(const FerryLayout* layout);

#ifndef VK_EXT_shader_object
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
#endif

/** A program with your shader objects, one for each of its shaders in their order. They stay yours,
 * and must live until the frames that use them have finished. `all_attributes_per_vertex` is your
 * word that no attribute has the instance rate. A FERRY_DRAWN_BY_FERRY program whose vertex shader
 * reads attributes needs it. */
typedef struct FerryVkShaderObjects FerryVkShaderObjects;
FERRY_API FerryVkShaderObjects* ferry_vk_shader_objects_create(const FerryProgram* program,
                                                               const VkShaderEXT* shaders,
                                                               size_t count,
                                                               bool all_attributes_per_vertex,
                                                               FerryError* error);
FERRY_API void ferry_vk_shader_objects_destroy(FerryVkShaderObjects* shaders);

/** Fails with FERRY_TYPE_MISMATCH if the resource takes another kind of object. */
FERRY_API FerryResult ferry_vk_material_bind(FerryMaterial* material, FerryAddress where,
                                             const FerryVkObject* object, FerryError* error);

/** A pipeline and the program that it was created from. A list copies what it needs of the program,
 * and the pipeline must live for as long as a list or an unfinished frame draws it. */
typedef struct FerryVkDrawPipeline {
  const FerryProgram* program;
  VkPipeline pipeline;
} FerryVkDrawPipeline;

typedef struct FerryVkVertexBuffer {
  uint32_t binding;
  VkBuffer buffer;
  VkDeviceSize offset;
} FerryVkVertexBuffer;

/** All the buffers that a draw reads, which must live as its pipeline does. */
typedef struct FerryVkDrawGeometry {
  const FerryVkVertexBuffer* vertex_buffers;
  size_t vertex_buffer_count;
  /** It may be null, unless the mesh is indexed. */
  VkBuffer index_buffer;
  VkIndexType index_type;
  VkDeviceSize index_offset;
} FerryVkDrawGeometry;

/** These two are ferry_list_insert() and ferry_list_set() for a draw with a pipeline and geometry
 * of its own, in a list of any order. ferry_list_set() leaves both as they are. */
FERRY_API FerryResult ferry_vk_list_insert(FerryList* list, const FerryVkDrawPipeline* pipeline,
                                           const FerryVkDrawGeometry* geometry, FerryMesh mesh,
                                           const FerryMaterial* material, FerryRow row,
                                           FerryListDraw* draw, FerryError* error);
FERRY_API FerryResult ferry_vk_list_set(FerryList* list, FerryListDraw draw,
                                        const FerryVkDrawPipeline* pipeline,
                                        const FerryVkDrawGeometry* geometry, FerryMesh mesh,
                                        const FerryMaterial* material, FerryRow row,
                                        FerryError* error);
/** These two are ferry_list_replace() for a pipeline, as after a reload, and for geometry. */
FERRY_API FerryResult ferry_vk_list_replace_pipeline(FerryList* list,
                                                     const FerryVkDrawPipeline* before,
                                                     const FerryVkDrawPipeline* after,
                                                     uint32_t* count, FerryError* error);
FERRY_API FerryResult ferry_vk_list_replace_geometry(FerryList* list,
                                                     const FerryVkDrawGeometry* before,
                                                     const FerryVkDrawGeometry* after,
                                                     uint32_t* count, FerryError* error);

/** Starts to record into `commands`, which is in the recording state. A recorder starts with no
 * program, is cheap, and may span render passes. Any number can be open at once, on any threads. */
FERRY_API FerryRecorder* ferry_vk_record(const FerryFrame* frame, VkCommandBuffer commands,
                                         FerryError* error);

/** Binds `pipeline`, which was created from `program` and lives until the frame has finished. */
FERRY_API void ferry_vk_use(FerryRecorder* recorder, const FerryProgram* program,
                            VkPipeline pipeline);
/** The same for shader objects. The last viewport and scissor that you gave still hold. */
FERRY_API void ferry_vk_use_shader_objects(FerryRecorder* recorder,
                                           const FerryVkShaderObjects* shaders);
/** Binds one of your objects for all later draws. */
FERRY_API void ferry_vk_bind(FerryRecorder* recorder, FerryAddress where,
                             const FerryVkObject* object);

/** The Vulkan commands of these names, kept in order with a batch's draws. The last two are dynamic
 * state, and the cull mode needs Vulkan 1.3 or VK_EXT_extended_dynamic_state. */
FERRY_API void ferry_vk_vertex_buffer(FerryRecorder* recorder, uint32_t binding, VkBuffer buffer,
                                      VkDeviceSize offset);
FERRY_API void ferry_vk_index_buffer(FerryRecorder* recorder, VkBuffer buffer, VkIndexType type,
                                     VkDeviceSize offset);
FERRY_API void ferry_vk_depth_bias(FerryRecorder* recorder, float constant_factor, float clamp,
                                   float slope_factor);
FERRY_API void ferry_vk_cull_mode(FerryRecorder* recorder, VkCullModeFlags mode);

/** Part of a buffer that can serve as uniform, storage, vertex, index or indirect data, or as the
 * source of a copy, until its frame finishes. */
typedef struct FerryVkSlice {
  VkBuffer buffer;
  VkDeviceSize offset;
  /** Mapped, and often very slow to read. Write it before ferry_finish(). */
  void* bytes;
  /** It is 0 unless FerryVkContextInfo::extra_usage asks for addresses. */
  VkDeviceAddress address;
} FerryVkSlice;

/** Takes `size` bytes of the frame's memory, which may be 0. A lack of memory does not stop the
 * recorder. */
FERRY_API FerryResult ferry_vk_allocate(FerryRecorder* recorder, size_t size, FerryVkSlice* slice,
                                        FerryError* error);

/** Sends the rows that changed. Call it outside a render pass, in a command buffer that you submit
 * before those that read them. If you then do not submit it, abandon the frame. */
FERRY_API void ferry_vk_upload_table(FerryRecorder* recorder, FerryTable* table);
/** The same for the list's table, and for its draws that changed. */
FERRY_API void ferry_vk_upload_list(FerryRecorder* recorder, FerryList* list);
/** Draws a list with other pipelines, as for a shadow pass. `choose` is called once for each
 * pipeline of the list, and writes what to draw with into `chosen`. That starts as zeros, which
 * leave those draws out. It must not call the recorder or edit the list. */
FERRY_API void ferry_vk_draw_list_with(FerryRecorder* recorder, const FerryList* list,
                                       void (*choose)(void* user, VkPipeline own,
                                                      FerryVkDrawPipeline* chosen),
                                       void* user);

#endif /* Vulkan */

/* ==== WebGPU, which only the library ferry_c_webgpu has ==== */

#if defined(WEBGPU_H_) && !defined(FERRY_FERRY_H_WEBGPU)
#define FERRY_FERRY_H_WEBGPU

typedef struct FerryWgpuContextInfo {
  WGPUDevice device;
  /** May be null. With it, ferry steers around the known faults of its driver, and uses
   * wgpu-native's multi-draw if the device has that and indirect-first-instance. */
  WGPUAdapter adapter;
  /** Say true for a device in compatibility mode whose maxStorageBuffersInVertexStage is 0. */
  bool lacks_vertex_storage_buffers;
  /** If not null, the maxStorageBuffersInFragmentStage of such a device. The default there is 4. */
  const uint32_t* fragment_storage_buffers;
  FerryContextOptions options;
} FerryWgpuContextInfo;

/** Adopts the device. ferry writes to its queue, and never waits. */
FERRY_API FerryContext* ferry_wgpu_context_create(const FerryWgpuContextInfo* info,
                                                  FerryError* error);

/** One of your objects: a view, a sampler or a buffer. ferry holds a reference to it. */
typedef struct FerryWgpuObject {
  WGPUTextureView view;
  WGPUSampler sampler;
  WGPUBuffer buffer;
  uint64_t offset;
  /** The default is the rest of the buffer. */
  uint64_t size;
} FerryWgpuObject;

typedef struct FerryWgpuBinding {
  const char* name;
  FerryWgpuObject object;
} FerryWgpuBinding;

/** A texture, a sampler or a storage buffer, whose WGSL variable ferry writes. */
typedef struct FerryWgpuResource {
  const char* name;
  FerryFrequency frequency;
  /** Fill in `texture`, `sampler`, `storageTexture` or `buffer`. ferry chooses the rest. */
  WGPUBindGroupLayoutEntry layout;
  /** A storage buffer has one of these two: the elements of its runtime array, or its WGSL type. */
  const FerryType* element;
  const char* wgsl_type;
} FerryWgpuResource;

/** A bind group that your WGSL declares, and that you make and set yourself. */
typedef struct FerryWgpuHostGroup {
  uint32_t group;
  WGPUBindGroupLayout layout;
} FerryWgpuHostGroup;

typedef struct FerryWgpuLayoutInfo {
  /** For labels and the log. */
  const char* name;
  const FerryBlock* blocks;
  size_t block_count;
  const FerryWgpuResource* resources;
  size_t resource_count;
  /** Every new material and every recorder starts with these, such as a white texture. */
  const FerryWgpuBinding* defaults;
  size_t default_count;
  const FerryWgpuHostGroup* host_groups;
  size_t host_group_count;
} FerryWgpuLayoutInfo;

/** WGSL that uses the blocks and resources without declaring them; see docs/webgpu.md. */
typedef struct FerryWgpuShader {
  const char* wgsl;
  /** The pipeline's entry points. The default is all that `wgsl` has. */
  const char* const* entry_points;
  size_t entry_point_count;
} FerryWgpuShader;

/** A layout whose programs come later, and all have one pipeline layout. */
FERRY_API FerryLayout* ferry_wgpu_layout_create(const FerryContext* context,
                                                const FerryWgpuLayoutInfo* info, FerryError* error);
/** Adds a program to such a layout, at a cost that does not grow with how many it has. */
FERRY_API FerryProgram* ferry_wgpu_program_add(const FerryLayout* layout, FerryDrawnBy drawn_by,
                                               const FerryWgpuShader* shader, FerryError* error);
/** A program with a layout of its own, which takes no others. */
FERRY_API FerryProgram* ferry_wgpu_program_create(const FerryContext* context,
                                                  FerryDrawnBy drawn_by,
                                                  const FerryWgpuShader* shader,
                                                  const FerryWgpuLayoutInfo* info,
                                                  FerryError* error);

/** Makes `program` again from other WGSL, with its entry points unless `shader` names some. Create
 * a pipeline from the result, as its layout may differ. Materials, tables, lists and ids serve
 * both. Edits follow the newest program that you hold, so destroy one that you will not use. */
FERRY_API FerryProgram* ferry_wgpu_program_reload(const FerryProgram* program,
                                                  const FerryWgpuShader* shader, FerryError* error);

/** Creates a pipeline from `descriptor`, with the program's layout, module and entry points in
 * place of its own. It is yours to release. WebGPU reports errors in the WGSL to your device. */
FERRY_API WGPURenderPipeline ferry_wgpu_create_render_pipeline(
    const FerryProgram* program, const WGPURenderPipelineDescriptor* descriptor, FerryError* error);
/** The same for a compute program. `descriptor` may be null. */
FERRY_API WGPUComputePipeline ferry_wgpu_create_compute_pipeline(
    const FerryProgram* program, const WGPUComputePipelineDescriptor* descriptor,
    FerryError* error);

/** These two are for a pipeline that you create yourself, and live as long as their handle. */
FERRY_API WGPUPipelineLayout ferry_wgpu_pipeline_layout(const FerryLayout* layout);
FERRY_API const char* ferry_wgpu_program_wgsl(const FerryProgram* program);

/** Fails with FERRY_TYPE_MISMATCH if the resource takes another kind of object. */
FERRY_API FerryResult ferry_wgpu_material_bind(FerryMaterial* material, FerryAddress where,
                                               const FerryWgpuObject* object, FerryError* error);

/** Sends the rows that changed, with copies in `encoder`, which is outside a pass. If you then do
 * not submit it, abandon the frame. */
FERRY_API FerryResult ferry_wgpu_upload_table(const FerryFrame* frame, WGPUCommandEncoder encoder,
                                              FerryTable* table, FerryError* error);

/** The same for the list's table, and for its draws that changed. */
FERRY_API FerryResult ferry_wgpu_upload_list(const FerryFrame* frame, WGPUCommandEncoder encoder,
                                             FerryList* list, FerryError* error);

/** A pipeline and the program that it was created from. A list holds references to both. */
typedef struct FerryWgpuDrawPipeline {
  const FerryProgram* program;
  WGPURenderPipeline pipeline;
} FerryWgpuDrawPipeline;

/** A `size` of 0 stands for the rest of the buffer. */
typedef struct FerryWgpuVertexBuffer {
  uint32_t slot;
  WGPUBuffer buffer;
  uint64_t offset;
  uint64_t size;
} FerryWgpuVertexBuffer;

/** All the buffers that a draw reads. A list holds references to them. */
typedef struct FerryWgpuDrawGeometry {
  const FerryWgpuVertexBuffer* vertex_buffers;
  size_t vertex_buffer_count;
  /** It may be null, unless the mesh is indexed. */
  WGPUBuffer index_buffer;
  WGPUIndexFormat index_format;
  uint64_t index_offset;
} FerryWgpuDrawGeometry;

/** These two are ferry_list_insert() and ferry_list_set() for a draw with a pipeline and geometry
 * of its own, in a list of any order. ferry_list_set() leaves both as they are. */
FERRY_API FerryResult ferry_wgpu_list_insert(FerryList* list, const FerryWgpuDrawPipeline* pipeline,
                                             const FerryWgpuDrawGeometry* geometry, FerryMesh mesh,
                                             const FerryMaterial* material, FerryRow row,
                                             FerryListDraw* draw, FerryError* error);
FERRY_API FerryResult ferry_wgpu_list_set(FerryList* list, FerryListDraw draw,
                                          const FerryWgpuDrawPipeline* pipeline,
                                          const FerryWgpuDrawGeometry* geometry, FerryMesh mesh,
                                          const FerryMaterial* material, FerryRow row,
                                          FerryError* error);
/** These two are ferry_list_replace() for a pipeline, as after a reload, and for geometry. */
FERRY_API FerryResult ferry_wgpu_list_replace_pipeline(FerryList* list,
                                                       const FerryWgpuDrawPipeline* before,
                                                       const FerryWgpuDrawPipeline* after,
                                                       uint32_t* count, FerryError* error);
FERRY_API FerryResult ferry_wgpu_list_replace_geometry(FerryList* list,
                                                       const FerryWgpuDrawGeometry* before,
                                                       const FerryWgpuDrawGeometry* after,
                                                       uint32_t* count, FerryError* error);

/** These two start to record into a pass. A recorder starts with no program, and is cheap. */
FERRY_API FerryRecorder* ferry_wgpu_record_render(const FerryFrame* frame,
                                                  WGPURenderPassEncoder pass, FerryError* error);
FERRY_API FerryRecorder* ferry_wgpu_record_compute(const FerryFrame* frame,
                                                   WGPUComputePassEncoder pass, FerryError* error);

/** These two set `pipeline`, which was created from `program`. */
FERRY_API void ferry_wgpu_use_render(FerryRecorder* recorder, const FerryProgram* program,
                                     WGPURenderPipeline pipeline);
FERRY_API void ferry_wgpu_use_compute(FerryRecorder* recorder, const FerryProgram* program,
                                      WGPUComputePipeline pipeline);
/** Binds one of your objects for all later draws. */
FERRY_API void ferry_wgpu_bind(FerryRecorder* recorder, FerryAddress where,
                               const FerryWgpuObject* object);

/** The pass's commands of these names, kept in order with a batch's draws. `size` may be
 * WGPU_WHOLE_SIZE. */
FERRY_API void ferry_wgpu_vertex_buffer(FerryRecorder* recorder, uint32_t slot, WGPUBuffer buffer,
                                        uint64_t offset, uint64_t size);
FERRY_API void ferry_wgpu_index_buffer(FerryRecorder* recorder, WGPUBuffer buffer,
                                       WGPUIndexFormat format, uint64_t offset, uint64_t size);

/** Draws a list with other pipelines, as for a shadow pass. `choose` is called once for each
 * pipeline of the list, and writes what to draw with into `chosen`. That starts as zeros, which
 * leave those draws out. It must not call the recorder or edit the list. */
FERRY_API void ferry_wgpu_draw_list_with(FerryRecorder* recorder, const FerryList* list,
                                         void (*choose)(void* user, WGPURenderPipeline own,
                                                        FerryWgpuDrawPipeline* chosen),
                                         void* user);

#endif /* WebGPU */

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */
