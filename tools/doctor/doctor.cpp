#include "doctor/doctor.hpp"

#include <ostream>
#include <stdexcept>

#include "doctor/report.hpp"
#include "doctor/vulkan_trial.hpp"

namespace ferry::tool::doctor {
namespace {

std::vector<Feature> named(const vk::Features& features) {
  return {{"multiDrawIndirect", features.multi_draw_indirect},
          {"drawIndirectFirstInstance", features.draw_indirect_first_instance},
          {"inlineUniformBlock", features.inline_uniform_block},
          {"pushDescriptor", features.push_descriptor},
          {"descriptorIndexing", features.descriptor_indexing},
          {"drawIndirectCount", features.draw_indirect_count}};
}

Findings examine(const Facts& facts, std::span<const std::uint32_t> fragment_shader,
                 const std::shared_ptr<gpu::ValidationLog>& log) {
  try {
    const host::Device device({.validation = log, .physical_device = facts.index});
    return {facts, std::nullopt, named(device.info().enabled), try_routes(device, fragment_shader)};
  } catch (const std::runtime_error& error) {
    return {facts, error.what(), {}, {}};
  }
}

}  // namespace

void run(const Options& options, std::ostream& out) {
  const gpu::Instance instance(nullptr);  // also keeps the drivers loaded between devices
  run(options, describe_devices(instance), quarters_shader(), out);
}

void run(const Options& options, std::span<const Facts> devices,
         std::span<const std::uint32_t> fragment_shader, std::ostream& out) {
  const auto log = options.validate ? std::make_shared<gpu::ValidationLog>() : nullptr;
  std::vector<Findings> findings;
  for (const Facts& facts : devices) findings.push_back(examine(facts, fragment_shader, log));
  out << (options.json ? to_json(findings) : to_text(findings)) << std::flush;
  require_healthy(findings);
  if (log) log->throw_if_any();
}

}  // namespace ferry::tool::doctor
