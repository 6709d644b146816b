ferry_test(view DEVICE SOURCES logic_test.cpp viewer_test.cpp
  LIBRARIES ferry_view ferry_test_program)

find_package(X11)
find_program(FERRY_XVFB Xvfb)
find_program(FERRY_XDOTOOL xdotool)
if(X11_FOUND AND FERRY_XVFB AND FERRY_XDOTOOL)
  target_sources(view_test PRIVATE window_test.cpp x_client.cpp)
  set_source_files_properties(x_client.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # Xlib's macros
  target_link_libraries(view_test PRIVATE X11::X11)
else()
  add_test(NAME view.window_needs_xvfb_xdotool_and_xlib COMMAND view_test)
  set_tests_properties(view.window_needs_xvfb_xdotool_and_xlib PROPERTIES DISABLED ON)
endif()
