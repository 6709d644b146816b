#pragma once

#include "scene/gltf_writer.hpp"
#include "support/process.hpp"

namespace ferry::test {

inline Outcome run_ferry(Arguments arguments) {
  arguments.insert(arguments.begin(), FERRY_PROGRAM);
  return run_process(std::move(arguments));
}

}  // namespace ferry::test
