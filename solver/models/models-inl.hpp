// The list of models.

#if defined(SLIPCHECK_MODELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_MODELS_INL
#undef SLIPCHECK_MODELS_INL
#else
#define SLIPCHECK_MODELS_INL
#endif

#include "solver/models/patch-inl.hpp"
#include "solver/models/point_friction-inl.hpp"
#include "solver/models/soft-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

// Returns `Make<Model>::make()` for the type that implements `model` on lanes V.
template <class V, template <class> class Make>
auto make_for_model(const ContactModel& model) {
  const bool soft = model.contact == NormalModel::soft;
  switch (model.friction) {
    case FrictionModel::cone:
      return soft ? Make<SoftCone<V>>::make() : Make<Cone<V>>::make();
    case FrictionModel::pyramid:
      return soft ? Make<SoftPyramid<V>>::make() : Make<Pyramid<V>>::make();
    case FrictionModel::patch:
      return Make<Patch<V>>::make();
    case FrictionModel::none:
      break;
  }
  return soft ? Make<SoftFrictionless<V>>::make() : Make<Frictionless<V>>::make();
}

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
