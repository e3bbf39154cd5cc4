# Writes OUTPUT, a C++ file that holds every case of FOLDER, so that the program needs no data files.

file(GLOB files "${FOLDER}/*.toml")
set(entries "")
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}" text)
  string(APPEND entries "      {\"${name}\", R\"case(${text})case\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"properties/gate/case_texts.hpp\"

std::vector<slipcheck::CaseText> slipcheck::case_texts() {
  return {
${entries}  };
}
")
