# ./dev web and ./dev test-web install this into build/web-env.
name: ferry-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
