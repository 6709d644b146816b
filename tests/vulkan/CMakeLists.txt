add_library(ferry_test_rig STATIC devices.cpp probe.cpp rig.cpp)
ferry_strict(ferry_test_rig)
target_link_libraries(ferry_test_rig PUBLIC
  ferry::vulkan ferry_host ferry_test_support fmt::fmt GTest::gmock)
if(NOT MSVC)
  target_compile_options(ferry_test_rig PRIVATE -O1)
endif()

find_package(Threads REQUIRED)
ferry_test(vulkan DEVICE
  SOURCES as_written_test.cpp choice_test.cpp host_test.cpp lists_test.cpp material_table_test.cpp
    materials_test.cpp reload_test.cpp resources_test.cpp routes_test.cpp structs_test.cpp
    tables_test.cpp work_test.cpp
  LIBRARIES ferry_test_rig glm::glm Threads::Threads)
