target_sources(ferry_core PRIVATE
  array_stream.cpp counts.cpp draw_queue.cpp draw_sorter.cpp draw_state.cpp draw_state_apply.cpp draw_state_arrays.cpp
  draw_state_members.cpp frame_context.cpp frame_materials.cpp record_stream.cpp recording.cpp recording_lists.cpp
  run_writer.cpp runtime.cpp state_index.cpp state_tracker.cpp
  stored_values.cpp)
