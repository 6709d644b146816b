# The linker redirects the calls of static libraries and of the test itself, and so leaves out those
# of a graphics API's own shared library.
add_library(ferry_test_costs OBJECT costs.cpp)
ferry_strict(ferry_test_costs)
target_include_directories(ferry_test_costs PUBLIC "${PROJECT_SOURCE_DIR}/tests")
foreach(symbol malloc _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnwmSt11align_val_t pthread_mutex_lock)
  target_link_options(ferry_test_costs INTERFACE "LINKER:--wrap=${symbol}")
endforeach()

ferry_test(linked SOURCES libraries_test.cpp steady_test.cpp LIBRARIES
  ferry_strict_rig ferry_test_costs ${CMAKE_DL_LIBS})
target_sources(linked_test PRIVATE steady_lists_test.cpp)
# A game's library finds ferry in the program that loads it.
set_target_properties(linked_test PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(linked_test PRIVATE "FERRY_GAMES=\"${CMAKE_CURRENT_BINARY_DIR}\"")
# The standard library's symbols are hidden too, since a unique one would keep the library loaded.
file(CONFIGURE OUTPUT game.map CONTENT "{ global: game_calls; local: *; };")
foreach(version 1 2)
  add_library(game${version} MODULE game.cpp)
  ferry_strict(game${version})
  set_target_properties(game${version} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(game${version} PRIVATE FERRY_GAME_VERSION=${version})
  target_compile_options(game${version} PRIVATE -O1)
  target_link_options(game${version} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/game.map")
  target_include_directories(game${version} PRIVATE
    "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/tests")
  target_include_directories(game${version} SYSTEM PRIVATE "${FERRY_VULKAN_HEADERS}")
  add_dependencies(linked_test game${version})
endforeach()
