// For the programs that corpus_test.cpp makes of generated headers.
#pragma once

#include <initializer_list>

#include <ferry/layout/host_type.hpp>

namespace ferry::test {

/// Counts and prints the blocks of the SPIR-V `files` that none of `types` fills. A block without a
/// runtime array must be filled with one memcpy.
int unfilled_blocks(std::initializer_list<const char*> files,
                    std::initializer_list<const HostType*> types);

}  // namespace ferry::test
