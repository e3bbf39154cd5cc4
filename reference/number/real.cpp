#include "reference/number/real.hpp"

#include <boost/multiprecision/mpfr.hpp>

namespace slipcheck::reference {
namespace {

namespace mp = boost::multiprecision;
using BoostReal = mp::number<mp::mpfr_float_backend<Real::digits, mp::allocate_stack>, mp::et_off>;
constexpr mpfr_prec_t bits = std::numeric_limits<BoostReal>::digits;

}  // namespace

// Lets MPFR work on a Real in place. The four operations go this way, which saves the copies into and
// out of Boost's type.
class MpfrView {
 public:
  explicit MpfrView(const Real& a) {
    // MPFR has one pointer type for inputs and outputs, and never writes to an input.
    mpfr_custom_init_set(number_, a.kind_, a.exponent_, bits, const_cast<mp_limb_t*>(a.significand_.data()));
  }
  operator mpfr_srcptr() const { return number_; }

  // The result of an MPFR function that is called as function(result, inputs..., rounding).
  template <class Function, class... Inputs>
  static Real apply(Function function, const Inputs&... inputs) {
    Real result;
    mpfr_t number;
    mpfr_custom_init_set(number, MPFR_ZERO_KIND, 0, bits, result.significand_.data());
    function(number, inputs..., MPFR_RNDN);
    result.kind_ = mpfr_custom_get_kind(number);
    result.exponent_ = mpfr_custom_get_exp(number);
    return result;
  }

 private:
  static_assert(Real::zero_kind == MPFR_ZERO_KIND);
  static_assert(sizeof(Real::significand_) * CHAR_BIT >= bits);

  mpfr_t number_;
};

namespace {

// MPFR's transcendental functions and its printing keep memory for each thread, and leave freeing it to us.
struct ThreadCache {
  ~ThreadCache() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

BoostReal to_boost(const Real& a) {
  thread_local const ThreadCache freed_when_the_thread_ends;
  BoostReal result;
  (mpfr_set)(result.backend().data(), MpfrView(a), MPFR_RNDN);
  return result;
}

Real from_boost(const BoostReal& a) { return MpfrView::apply(mpfr_set, a.backend().data()); }

}  // namespace

void Real::assign(double value) { *this = MpfrView::apply(mpfr_set_d, value); }

Real::operator double() const { return is_zero(*this) ? 0 : mpfr_get_d(MpfrView(*this), MPFR_RNDN); }

// Jacobians and axis-aligned scenes are full of zeros, which need no call.
Real operator+(const Real& a, const Real& b) {
  if (is_zero(a)) return b;
  return is_zero(b) ? a : MpfrView::apply(mpfr_add, MpfrView(a), MpfrView(b));
}

Real operator-(const Real& a, const Real& b) { return a + -b; }

Real operator*(const Real& a, const Real& b) {
  return is_zero(a) || is_zero(b) ? Real() : MpfrView::apply(mpfr_mul, MpfrView(a), MpfrView(b));
}

Real operator/(const Real& a, const Real& b) { return MpfrView::apply(mpfr_div, MpfrView(a), MpfrView(b)); }

bool operator==(const Real& a, const Real& b) { return mpfr_equal_p(MpfrView(a), MpfrView(b)) != 0; }
bool operator<(const Real& a, const Real& b) { return mpfr_less_p(MpfrView(a), MpfrView(b)) != 0; }
bool operator<=(const Real& a, const Real& b) { return mpfr_lessequal_p(MpfrView(a), MpfrView(b)) != 0; }

Real sqrt(const Real& a) { return MpfrView::apply(mpfr_sqrt, MpfrView(a)); }
Real sin(const Real& a) { return from_boost(mp::sin(to_boost(a))); }
Real cos(const Real& a) { return from_boost(mp::cos(to_boost(a))); }

std::string to_string(const Real& a) {
  return to_boost(a).str(std::numeric_limits<BoostReal>::max_digits10, std::ios_base::scientific);
}

}  // namespace slipcheck::reference
