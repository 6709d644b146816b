ferry_test(layout
  SOURCES copy_plan_test.cpp describe_test.cpp packing_test.cpp type_test.cpp
  LIBRARIES ferry::core ferry_test_random ferry_test_support glm::glm)

if(FERRY_CROSS_TESTS)
  return() # the rest tries this machine's compilers
endif()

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

# Each of the cases in misdescribed.cpp.in must be refused with `reason`.
function(ferry_description_tests reason)
  foreach(case IN LISTS ARGN)
    add_test(NAME layout.${case} COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -D${case}
      "-I${PROJECT_SOURCE_DIR}/include" "-I$<JOIN:$<TARGET_PROPERTY:glm::glm,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
      -x c++ "${CMAKE_CURRENT_SOURCE_DIR}/misdescribed.cpp.in" COMMAND_EXPAND_LISTS)
    set_tests_properties(layout.${case} PROPERTIES
      PASS_REGULAR_EXPRESSION "error: static.assert[^\n]*ferry: [^\n]*${reason}")
  endforeach()
endfunction()

if(NOT MSVC)
  ferry_description_tests("as a sixth argument"
    flat_padding private_members aligned_members leading_float)
  ferry_description_tests("does not start with its matrix" leading_flags)
  ferry_description_tests("do not fit in the type" long_stride)
  ferry_description_tests("as its first base" second_base virtual_matrix)
  ferry_description_tests("does not start with x, y" second_base_vector)
  ferry_description_tests("start with its components" leading_id virtual_vector w_first)
  ferry_description_tests("follow a pointer" with_pointer)
  ferry_description_tests("packs its bits" packed_bits)
  ferry_description_tests("must be a number" struct_component)
  ferry_description_tests("stands inside a class" in_class in_outer_class)
  ferry_description_tests("in parentheses" bare_comma)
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
