#pragma once

#include <ferry/shader/shader.hpp>

#include "shader/entry_point.hpp"

namespace ferry::spirv {

Result<Interface> reflect(const Module& module, const EntryPoint& entry, const ShaderCode& code);

}  // namespace ferry::spirv
