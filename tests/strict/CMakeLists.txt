find_package(Threads REQUIRED)

ferry_test(strict
  SOURCES blocks.cpp game.cpp rig.cpp world.cpp allocations_test.cpp batch_test.cpp
    block_array_test.cpp conflicts_test.cpp descriptors_test.cpp device_test.cpp drivers_test.cpp
    editor_test.cpp errors_test.cpp faults_test.cpp hazards_test.cpp host_sets_test.cpp lifetimes_test.cpp
    lists_test.cpp materials_test.cpp memory_test.cpp model_test.cpp plans_test.cpp reload_test.cpp
    soak_test.cpp tables_test.cpp
  LIBRARIES ferry::vulkan ferry_fake ferry_test_support fmt::fmt Threads::Threads)

# The preset `threads` overlooks what libraries do, for the drivers' sake. Here there is no driver.
set_tests_properties(strict PROPERTIES ENVIRONMENT TSAN_OPTIONS=ignore_noninstrumented_modules=0)
