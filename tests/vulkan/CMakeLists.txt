ferry_test(vulkan DEVICE
  SOURCES choice_test.cpp probe.cpp resources_test.cpp rig.cpp routes_test.cpp structs_test.cpp
  LIBRARIES ferry::vulkan ferry_gpu ferry_test_support fmt::fmt glm::glm)
