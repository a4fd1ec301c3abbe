# Writes a C file that holds text files. Run with -DROOT=, -DNAMES= (relative, separated by commas), -DSYMBOL=, -DOUTPUT=.
string(REPLACE "," ";" names "${NAMES}")
set(arrays "")
set(entries "")
set(index 0)
foreach(name IN LISTS names)
  file(READ "${ROOT}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char file_${index}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", (const char *)file_${index}, sizeof file_${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"util/files.h\"\n${arrays}const EmbeddedFile ${SYMBOL}[] = {\n${entries}    {0, 0, 0},\n};\n")
