# For environment-web.yml, whose Emscripten is packaged with a Binaryen that is too old for it.
# ./dev installs this into build/binaryen-env.
name: ferry-binaryen
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binaryen=121 # Emscripten warns that it expects 123, and works
