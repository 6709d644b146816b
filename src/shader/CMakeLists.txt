target_sources(ferry_core PRIVATE
  constants.cpp
  dialect.cpp
  entry_point.cpp
  instruction.cpp
  interface.cpp
  members.cpp
  merge.cpp
  module.cpp
  record_layout.cpp
  reflect.cpp
  shader.cpp
  type_reader.cpp)
