# Gives one of ferry's own targets C++20 and strict warnings. No warning flag reaches its users.
function(ferry_strict target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${FERRY_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    # Vulkan structs are filled with designated initialisers, which leave the rest zero on purpose.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
      -Wnon-virtual-dtor -Wno-missing-field-initializers
      $<$<BOOL:${FERRY_WARNINGS_AS_ERRORS}>:-Werror>)
    # GCC 12 reports overlapping and oversized copies inside std::string's operator+ (GCC bug 105329).
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
      target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overflow)
    endif()
  endif()
endfunction()
