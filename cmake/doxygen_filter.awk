# Lets Doxygen see the plain comment that opens a header, as that file's description. The one in
# ferry.hpp becomes the front page. No line changes its number.
NR == 1 && /^\/[\/*] / {
  command = FILENAME ~ /\/ferry\.hpp$/ ? "\\mainpage" : "\\file"
  opening = /^\/\//
  $0 = (opening ? "/// " : "/** ") command " \\ilinebr" substr($0, 3)
}
NR > 1 && opening {
  opening = sub(/^\/\//, "///")
}
{ print }
