// Compiles the kernel once for each Highway target, and picks one at run time.

#include "solver/kernel/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "slipcheck/error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/kernel/kernel.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include "solver/kernel/stages-inl.hpp"
#include "solver/models/models-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

template <class Real>
struct KernelsOf {
  template <class Model>
  using Make = Stages<Real, Model>;
};

template <class Real>
Kernel<Real> kernel_for(const ContactModel& model) {
  return make_for_model<Lanes<Real>, KernelsOf<Real>::template Make>(model);
}

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slipcheck::solver {
namespace {

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace

template <class Real>
Kernel<Real> find_kernel(const ContactModel& model, const std::string& simd) {
  struct Target {
    std::int64_t bit;
    const char* name;
    Kernel<Real> (*make)(const ContactModel&);
  };
  const std::array<Target, 5> fastest_first{{{HWY_AVX3, "avx3", HWY_CHOOSE_AVX3(kernel_for<Real>)},
                                             {HWY_AVX2, "avx2", HWY_CHOOSE_AVX2(kernel_for<Real>)},
                                             {HWY_SSE4, "sse4", HWY_CHOOSE_SSE4(kernel_for<Real>)},
                                             {HWY_NEON, "neon", HWY_CHOOSE_NEON(kernel_for<Real>)},
                                             {HWY_SCALAR, "scalar", &N_SCALAR::kernel_for<Real>}}};
  static const std::int64_t supported = hwy::SupportedTargets() | HWY_SCALAR;
  const std::string wanted = lower_case(simd);
  std::string available = "auto";
  for (const Target& target : fastest_first) {
    if (target.make == nullptr || (supported & target.bit) == 0) continue;
    if (wanted == "auto" || wanted == target.name) return target.make(model);
    available += std::string(", ") + target.name;
  }
  const bool is_known =
      std::ranges::any_of(fastest_first, [&](const Target& target) { return wanted == target.name; });
  throw InputError(fmt::format("simd={} is {}; expected one of {}", simd,
                               is_known ? "not available on this machine" : "not the name of a target",
                               available));
}

template Kernel<float> find_kernel(const ContactModel&, const std::string&);
template Kernel<double> find_kernel(const ContactModel&, const std::string&);

}  // namespace slipcheck::solver
#endif
