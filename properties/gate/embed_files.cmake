# Writes OUTPUT, a C++ file whose FUNCTION returns every .toml file of FOLDER, so that the program needs no data files.

file(GLOB files "${FOLDER}/*.toml")
set(entries "")
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}" text)
  string(APPEND entries "      {\"${name}\", R\"file(${text})file\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"properties/gate/embedded.hpp\"

std::vector<slipcheck::EmbeddedFile> slipcheck::${FUNCTION}() {
  return {
${entries}  };
}
")
