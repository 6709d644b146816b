# ./dev lint installs this into build/lint-env. It takes a third of the time of Debian's clang-tidy,
# which also checks the system's headers and then drops what it found there.
name: ferry-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.5 # the compiler's own headers
