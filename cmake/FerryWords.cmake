# A script for ferry_embed_shaders(): writes the SPIR-V file MODULE to WORDS, as a list of numbers.
file(READ "${MODULE}" hex HEX)
string(LENGTH "${hex}" digits)
math(EXPR spare "${digits} % 8")
if(spare OR NOT hex MATCHES "^03022307")
  message(FATAL_ERROR "${MODULE} is not little-endian SPIR-V")
endif()
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${hex}")
file(WRITE "${WORDS}" "${words}")
