ferry_test(webgpu DEVICE
  SOURCES compatibility_test.cpp draws_test.cpp lasting_test.cpp rig.cpp shaders_test.cpp
    structs_test.cpp
  LIBRARIES ferry::webgpu ferry_wgpu ferry_test_random glm::glm Threads::Threads)
