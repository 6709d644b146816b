ferry_test(property DEVICE
  SOURCES fillers.cpp glsl_block.cpp property_test.cpp random_shader.cpp shaders_test.cpp
  LIBRARIES ferry::c ferry_test_random ferry_test_rig)
