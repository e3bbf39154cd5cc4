find_package(pugixml REQUIRED)
find_path(SLIPCHECK_MUSTACHE_DIR kainjow/mustache.hpp REQUIRED)
find_file(SLIPCHECK_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

# embed(NAME FILE...) adds the files' joined text to `assets`. The page's modules become one, so
# their imports of each other are dropped.
function(embed name)
  set(text "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} contents)
    string(APPEND text "${contents}")
  endforeach()
  string(REGEX REPLACE "import {[^}]*} from \"\\./[a-z]+\\.js\";\n" "" text "${text}")
  set(assets "${assets}      {\"${name}\", R\"asset(${text})asset\"},\n" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

set(assets "")
foreach(template head index changes matrix findings holders exhibit example fields sweep study law case chart validation)
  embed(${template}.mustache page/${template}.mustache)
endforeach()
embed(style page/style.css)
embed(script page/theme.js page/vector.js page/camera.js page/painter.js page/shapes.js page/scene.js page/charts.js page/player.js
  page/links.js page/tables.js page/main.js)
embed(chart_library ${SLIPCHECK_CHART_JS})
configure_file(html/assets.cpp.in assets.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

slipcheck_library(reports COLD
  SOURCES bug_report.cpp escape.cpp files.cpp findings.cpp junit.cpp markdown.cpp notices.cpp overview.cpp sizes.cpp wording.cpp
    terminal/finding_list.cpp sweep_table.cpp terminal/summary.cpp terminal/sweep_text.cpp terminal/table.cpp terminal/text.cpp
    html/charts.cpp html/example_view.cpp html/exhibits.cpp html/failure_chart.cpp html/figures.cpp html/sweep_view.cpp
    html/finding_views.cpp html/page.cpp html/render.cpp html/shape_data.cpp ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
  LINK slipcheck_result slipcheck_protocol slipcheck_scene slipcheck_text pugixml::pugixml)
target_include_directories(slipcheck_reports SYSTEM PRIVATE ${SLIPCHECK_MUSTACHE_DIR})

add_subdirectory(validation)

slipcheck_test(reports SOURCES tests/findings_test.cpp tests/reports_test.cpp
  LINK slipcheck_reports slipcheck_result slipcheck_scene)

if(SLIPCHECK_TESTS)
  # It runs the program, and needs the tools of package.json, which scripts/engines installs.
  add_test(NAME report_readers COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/tests/readers.test.mjs)
  set_tests_properties(report_readers PROPERTIES ENVIRONMENT SLIPCHECK=${slipcheck_BINARY_DIR}/slipcheck LABELS Slow)
endif()
