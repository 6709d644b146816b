find_package(Threads REQUIRED)
ferry_test(vulkan DEVICE
  SOURCES choice_test.cpp devices.cpp host_test.cpp materials_test.cpp probe.cpp resources_test.cpp
    rig.cpp routes_test.cpp structs_test.cpp tables_test.cpp work_test.cpp
  LIBRARIES ferry::vulkan ferry_host ferry_test_support fmt::fmt glm::glm Threads::Threads)
