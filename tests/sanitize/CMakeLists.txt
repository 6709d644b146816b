# The test preset `sanitize` preloads it, into programs that have no sanitizer too.
add_library(keep_modules MODULE keep_modules.cpp)
ferry_strict(keep_modules)
target_compile_options(keep_modules PRIVATE -fno-sanitize=all)
target_link_options(keep_modules PRIVATE -fno-sanitize=all)
