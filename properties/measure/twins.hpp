#pragma once

// Symmetry laws run a scene and its twin, and compare them.
//
// Two sound runs can part for good at a tie, such as a gap within rounding of zero, and engines differ
// in where their ties lie. So three controls run too: the scene with every body grown, shrunk and displaced
// by what rounding can add up to. The comparison ends where a control parts from the scene.

#include "properties/measure/transform.hpp"
#include "slipcheck/law.hpp"

namespace slipcheck {

struct Twin {
  Scene scene;
  Transform transform;     // takes the original's states to the twin's
  std::vector<int> order;  // the twin's index of each body; empty if unchanged
  std::size_t bystanders =
      0;  // bodies that the twin lists first and that touch none of the original's dynamic ones

  std::size_t index_of(std::size_t body) const { return bystanders + (order.empty() ? body : order[body]); }
};

// The twin that a transform makes.
Twin transformed_twin(const Scene& scene, const Transform& transform);

// The unit vector along the parameters NAME_x, NAME_y and NAME_z; z if they are absent.
Vec3 direction_parameter(const Trial& trial, const std::string& name);

// Completes a law with the scenes and the measure that compare a trial with its twin. The driver is the
// parameter named first in Law::parameters.
Law with_twin(Law law, const std::function<Twin(const Trial&)>& twin_of);

}  // namespace slipcheck
