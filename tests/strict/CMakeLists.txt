find_package(Threads REQUIRED)

ferry_test(strict
  SOURCES blocks.cpp rig.cpp world.cpp batch_test.cpp descriptors_test.cpp errors_test.cpp
    hazards_test.cpp lifetimes_test.cpp memory_test.cpp model_test.cpp
  LIBRARIES ferry::vulkan ferry_fake ferry_test_support fmt::fmt Threads::Threads)
