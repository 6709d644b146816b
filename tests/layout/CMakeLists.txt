ferry_test(layout
  SOURCES copy_plan_test.cpp packing_test.cpp
  LIBRARIES ferry::core ferry_test_random ferry_test_support glm::glm)

# What a compiler shows of FERRY_ASSERT_LAYOUT: the member's path and both offsets.
function(ferry_refusal_test name compiler)
  add_test(NAME layout.${name} COMMAND "${compiler}" -std=c++20 -fsyntax-only
    "-I${PROJECT_SOURCE_DIR}/include" -x c++ "${CMAKE_CURRENT_SOURCE_DIR}/refused.cpp.in")
  set(sentence "Scene.lights\\[0\\].colour: offset 12 in C\\+\\+, 16 in std140")
  set(call "\"Scene\".*\"lights\".*\"colour\".*\"offset\".*, 12, .*\"std140\".*, 16\\)") # Clang's
  set_tests_properties(layout.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${sentence}.*static assertion failed;error.*${call}"
    FAIL_REGULAR_EXPRESSION "scalar")
endfunction()

if(NOT MSVC)
  ferry_refusal_test(refusal "${CMAKE_CXX_COMPILER}")
  add_test(NAME layout.mistakes COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only
    "-I${PROJECT_SOURCE_DIR}/include" -x c++ "${CMAKE_CURRENT_SOURCE_DIR}/mistaken.cpp.in")
  set_tests_properties(layout.mistakes PROPERTIES
    PASS_REGULAR_EXPRESSION "a draw takes `table.*test this Result.*describe this type")
endif()
find_program(FERRY_CLANG clang++)
ferry_refusal_test(refusal.clang "${FERRY_CLANG}")
if(NOT FERRY_CLANG)
  set_tests_properties(layout.refusal.clang PROPERTIES DISABLED ON) # ctest lists it as not run
endif()
