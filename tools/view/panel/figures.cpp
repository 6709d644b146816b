#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace ferry::tool::view {
namespace {

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string as_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  const double kibibytes = static_cast<double>(bytes) / 1024;
  return kibibytes < 1024 ? fmt::format("{:.1f} KiB", kibibytes)
                          : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

/// The newest is at the right. The scale follows the median, so that one stall does not flatten it.
void plot(const char* name, ImU32 color, std::vector<float> times) {
  std::array<float, Viewer::costs_kept> bars{};
  std::ranges::copy_backward(times, bars.end());
  std::ranges::sort(times);
  const float median = times.empty() ? 0 : times[times.size() / 2];
  dim(name);
  ImGui::SameLine();
  tinted(color, times.empty() ? "not timed" : fmt::format("{:.2f} ms", median));
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, color);
  ImGui::PushID(name);
  ImGui::PlotHistogram("", bars.data(), static_cast<int>(bars.size()), 0, nullptr, 0, 2.5F * median,
                       {ImGui::GetContentRegionAvail().x, 3 * ImGui::GetFontSize()});
  ImGui::PopID();
  ImGui::PopStyleColor();
}

void figure(const char* name, const std::string& value, const std::string& remark) {
  dim(name);
  ImGui::SameLine(7.8F * ImGui::GetFontSize());
  plain(value);
  ImGui::SameLine(13.8F * ImGui::GetFontSize());
  dim(remark);
}

}  // namespace

void figures_section(const Viewer& viewer) {
  std::vector<float> cpu;
  std::vector<float> gpu;
  for (const render::FrameCost& cost : viewer.costs()) {
    cpu.push_back(static_cast<float>(cost.cpu_ms));
    if (cost.gpu_ms) gpu.push_back(static_cast<float>(*cost.gpu_ms));
  }
  ImGui::Separator();
  plot("CPU, to record", amber, std::move(cpu));
  plot("GPU", teal, std::move(gpu));

  const RecordCounts counts =
      viewer.costs().empty() ? RecordCounts{} : viewer.costs().back().counts;
  const vk::Statistics held = viewer.live().renderer().context().statistics();
  figure("draw calls", grouped(counts.draw_calls),
         fmt::format("{} of {} saved", grouped(counts.draws_saved()), grouped(counts.draws)));
  figure("set binds", grouped(counts.set_binds),
         fmt::format("{} sets written", grouped(counts.set_writes)));
  figure("frame data", as_bytes(counts.bytes_used),
         fmt::format("{} of padding", as_bytes(counts.bytes_padded)));
  figure("memory", as_bytes(held.page_bytes),
         fmt::format("{} pages, peak {}", held.pages, as_bytes(held.peak.page_bytes)));
  figure("pools", grouped(held.descriptor_pools),
         fmt::format("{} descriptor sets", grouped(held.descriptor_sets)));
}

}  // namespace ferry::tool::view
