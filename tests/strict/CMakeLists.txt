find_package(Threads REQUIRED)

add_library(ferry_strict_rig STATIC blocks.cpp reader.cpp rig.cpp)
ferry_strict(ferry_strict_rig)
ferry_unity(ferry_strict_rig)
target_link_libraries(ferry_strict_rig PUBLIC
  ferry::vulkan ferry_fake ferry_test_support fmt::fmt GTest::gmock Threads::Threads)
if(NOT MSVC)
  target_compile_options(ferry_strict_rig PRIVATE -O1)
endif()

ferry_test(strict
  SOURCES allocations_test.cpp batch_test.cpp block_array_test.cpp conflicts_test.cpp
    descriptors_test.cpp device_test.cpp drivers_test.cpp editor_test.cpp errors_test.cpp
    hazards_test.cpp host_sets_test.cpp lifetimes_test.cpp lists_test.cpp materials_test.cpp
    memory_test.cpp plans_test.cpp reload_test.cpp tables_test.cpp
  LIBRARIES ferry_strict_rig)
ferry_test(endurance
  SOURCES game.cpp world.cpp faults_test.cpp model_test.cpp soak_test.cpp
  LIBRARIES ferry_strict_rig)
ferry_test(recorder
  SOURCES namesake.cpp order_test.cpp run_ends_test.cpp scale_test.cpp state_test.cpp types_test.cpp unread_test.cpp
    values_test.cpp
  LIBRARIES ferry_strict_rig)
ferry_test(members
  SOURCES growth_test.cpp members_test.cpp
  LIBRARIES ferry_strict_rig glm::glm)
ferry_test(layouts
  SOURCES layouts_test.cpp skips_test.cpp
  LIBRARIES ferry_strict_rig)
set_source_files_properties(namesake.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The preset `threads` overlooks what libraries do, for the drivers' sake. Here there is no driver.
set_tests_properties(strict endurance recorder members layouts PROPERTIES
  ENVIRONMENT TSAN_OPTIONS=ignore_noninstrumented_modules=0)

ferry_test(grouped_lists SOURCES grouped_lists_test.cpp LIBRARIES ferry_strict_rig)
set_tests_properties(grouped_lists PROPERTIES
  ENVIRONMENT TSAN_OPTIONS=ignore_noninstrumented_modules=0)
