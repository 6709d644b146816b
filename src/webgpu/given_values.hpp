#pragma once

#include "record/given_values.hpp"
#include "webgpu/material_version.hpp"
#include "webgpu/table_state.hpp"

namespace ferry::webgpu {

/// What ferry::GivenValues needs to know of WebGPU's materials and tables.
struct LastingData {
  using Family = webgpu::Family;
  using Material = webgpu::Material;
  using MaterialVersion = webgpu::MaterialVersion;
  using Table = TableState;
  using TableRow = webgpu::TableRow;

  static Result<const MaterialVersion*> accept(const MaterialVersion& version,
                                               const Family& family);
  static Result<std::optional<Placement>> place_of(const TableRow& row, const Family& family,
                                                   std::uint32_t block, FrameNumber frame);
};

using GivenValues = ferry::GivenValues<LastingData>;

}  // namespace ferry::webgpu

extern template class ferry::GivenValues<ferry::webgpu::LastingData>;
