# The header generator needs only the library, so a project that builds nothing else of ferry has it
# too. Unless it is to be installed, ferry_embed_shaders() builds it on demand.
add_library(ferry_generator STATIC EXCLUDE_FROM_ALL
  files.cpp header.cpp module.cpp names.cpp prelude.cpp structs.cpp)
ferry_strict(ferry_generator)
ferry_unity(ferry_generator)
target_include_directories(ferry_generator PUBLIC "${PROJECT_SOURCE_DIR}/tools")
target_link_libraries(ferry_generator PUBLIC ferry::core)

add_executable(ferry_header main.cpp)
add_executable(ferry::header ALIAS ferry_header)
set_target_properties(ferry_header PROPERTIES
  EXPORT_NAME header EXCLUDE_FROM_ALL $<NOT:$<BOOL:${FERRY_INSTALL}>>)
ferry_strict(ferry_header)
target_link_libraries(ferry_header PRIVATE ferry_generator)
