// Where a scene's shaders find their blocks. They are compiled once for each Path of shaders.hpp,
// and ferry's rows start from those for PATH_uniform. A fragment shader defines FRAGMENT first.
#if defined(PATH_sdl) && defined(FRAGMENT)
#define FRAME_SLOT set = 3, binding = 1
#define OBJECT_SLOT set = 3, binding = 2
#define MATERIAL_SLOT set = 3, binding = 0
#define TEXTURE_SLOT(index) set = 2, binding = index
#elif defined(PATH_sdl)
#define FRAME_SLOT set = 1, binding = 0
#define OBJECT_SLOT set = 1, binding = 1
#elif defined(PATH_push)
#define FRAME_SLOT set = 0, binding = 0
#define OBJECT_SLOT push_constant
#define MATERIAL_SLOT set = 1, binding = 0
#define TEXTURE_SLOT(index) set = 1, binding = index + 1
#else
#define FRAME_SLOT set = 0, binding = 0
#define OBJECT_SLOT set = 1, binding = 0
#define MATERIAL_SLOT set = 2, binding = 0
#define TEXTURE_SLOT(index) set = 2, binding = index + 1
#endif

// With PATH_linked, an instance has a link, which holds its `indices`. All else is as when bindless.
#ifdef PATH_linked
#define PATH_bindless
#define OBJECT_INDEX links[gl_InstanceIndex].x
#else
#define OBJECT_INDEX gl_InstanceIndex
#endif

#if defined(PATH_storage) || defined(PATH_bindless)
#define OBJECT_ARRAY
#endif

// With PATH_bindless, `indices` holds the index of the object and that of its material.
#if defined(PATH_bindless) && defined(FRAGMENT)
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 1) flat in uvec2 indices;
layout(TEXTURE_SLOT(0)) uniform sampler2D textures[];
#elif defined(PATH_linked)
layout(set = 1, binding = 1, std430) readonly buffer Links { uvec2 links[]; };
#define INDICES links[gl_InstanceIndex]
#elif defined(PATH_bindless)
layout(set = 1, binding = 1, std430) readonly buffer MaterialOf { uint material_of[]; };
#define INDICES uvec2(gl_InstanceIndex, material_of[gl_InstanceIndex])
#endif

#if defined(INDICES) && !defined(DEPTH_ONLY)
layout(location = 1) flat out uvec2 indices;
#define PASS_INDICES indices = INDICES
#endif
