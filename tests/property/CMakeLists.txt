ferry_test(property DEVICE
  SOURCES glsl_block.cpp property_test.cpp
  LIBRARIES ferry_test_random ferry_test_rig)
