# A script: writes the name and the text of each file in FOLDER to OUTPUT, as C++ initializers.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*.glsl"
  "${FOLDER}/*.vert" "${FOLDER}/*.frag" "${FOLDER}/*.comp")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" text)
  string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${entries}")
