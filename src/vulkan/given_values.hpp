#pragma once

#include <ferry/vulkan/table.hpp>

#include "record/given_values.hpp"
#include "vulkan/material_version.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {

/// What ferry::GivenValues needs to know of Vulkan's materials and tables.
struct LastingData {
  using Family = vk::Family;
  using Material = vk::Material;
  using MaterialVersion = vk::MaterialVersion;
  using Table = TableState;
  using TableRow = vk::TableRow;

  static Result<const MaterialVersion*> accept(const MaterialVersion& version,
                                               const Family& family);
  static Result<std::optional<Placement>> place_of(const TableRow& row, const Family& family,
                                                   std::uint32_t block, FrameNumber frame);
};

using GivenValues = ferry::GivenValues<LastingData>;

}  // namespace ferry::vk

extern template class ferry::GivenValues<ferry::vk::LastingData>;
