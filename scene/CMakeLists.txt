slipcheck_library(scene
  SOURCES engine.cpp interrupt.cpp limits.cpp materials.cpp model.cpp probe.cpp profile.cpp ranges.cpp scene.cpp validate.cpp
    shapes/box.cpp shapes/capsule.cpp shapes/plane.cpp shapes/shapes.cpp shapes/sphere.cpp
  LINK slipcheck_text)
