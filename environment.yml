# What Debian and Ubuntu lack, or ship too old. ./dev installs this into build/env.
name: ferry
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mesa-lavapipe=26.2.3
  - vulkan-validation-layers=1.4.341.0
  - spirv-tools=2026.4
  - vulkan-memory-allocator=3.3.0
  - sdl3=3.4.18
  - wgpu-native=27.0.4.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
