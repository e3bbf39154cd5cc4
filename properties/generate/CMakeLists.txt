slipcheck_library(generate
  SOURCES draw.cpp draw_scene.cpp one_answer_scene.cpp parts.cpp scenarios.cpp stage.cpp whole_scene.cpp
  LINK slipcheck_measure slipcheck_scene)
