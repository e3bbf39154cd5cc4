#pragma once

// Compares what an engine did to one island in one step with the reference's certified solution. The
// symbols are listed in allowance.hpp.
//
// A body's change of velocity by contact is measured in m/s by its kinetic energy:
//
//   |c|² = |Δv|² + Δω · I Δω / m
//
// An island's is the root mean square over its bodies. By the Cauchy–Schwarz inequality, a point of the
// body then changes its velocity by at most G |c|, with G = √(1 + m r² / I_min).
//
// Let P be G times the largest change of velocity that the impulses on one body would give it if none
// cancelled another. An engine that stops bodies when they meet gives larger impulses than those that just
// close the gaps, so before an island fails, P is also taken with its gaps at zero. The engine's change may
// be this far from a solution:
//
//   A = round(V + X / h + P (1 + X / ℓ)) + tol V + φ P + tumbling_slack / √(m I_min)
//
// - X / h is the speed that closes a rounded gap in one step, and P X / ℓ comes from rounded lever arms.
// - φ P comes from normals and lever arms that turn by φ within the step; see contact_step.hpp.
// - The last term is an error of angular momentum, converted to the measure |c|.
//
// To decide whether a contact may have been open, sticking or sliding, its velocity is taken as known to
//
//   B = G A + φ u + overlap / h + excursion,
//
// where u is the speed at the point, overlap / h is the speed that would remove the overlap in one step,
// and the excursion is how far the velocity strays within the step in an engine that takes substeps.
//
// An engine with a slop s lets a contact close until its overlap is s, which is to solve the problem with
// every gap δ + s. So an island that differs is posed once more in that way, with the s that the step shows.

#include "properties/measure/comparisons.hpp"
#include "properties/measure/contact_step.hpp"

namespace slipcheck {

// Adds the comparisons of one island in the step that ends at `frame`. False if the reference has no
// certificate for the island, so that nothing could be compared.
[[nodiscard]] bool judge_island(const Scene& scene, const ContactStep& step, const SteppedIsland& island,
                                int frame, const Frame& before, const Frame& after, const Judging& judging,
                                const Magnitudes& sizes, Comparisons& comparisons);

}  // namespace slipcheck
