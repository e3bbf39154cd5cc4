#pragma once

// The reference's number: Boost.Multiprecision's MPFR float of 50 decimal digits, correctly rounded.
// Real only stores one, and Boost's type does every operation on it. That keeps Boost's headers, which are
// slow to compile, in real.cpp. It also makes a copy a few moves, where that of Boost's type is a call to
// MPFR.
//
// A product is a checkpoint of scene/interrupt.hpp, so within an Interruptible it may throw.

#include <array>
#include <string>

namespace slipcheck::reference {

class Real {
 public:
  static constexpr int digits = 50;

  Real() = default;
  // Exact, and so implicit.
  Real(double value) {
    if (value != 0) assign(value);
  }
  explicit operator double() const;

  Real operator-() const;
  Real& operator+=(const Real& other) { return *this = *this + other; }
  Real& operator-=(const Real& other) { return *this = *this - other; }
  Real& operator*=(const Real& other) { return *this = *this * other; }
  Real& operator/=(const Real& other) { return *this = *this / other; }

  friend Real operator+(const Real& a, const Real& b);
  friend Real operator-(const Real& a, const Real& b);
  friend Real operator*(const Real& a, const Real& b);
  friend Real operator/(const Real& a, const Real& b);
  friend bool operator==(const Real& a, const Real& b);
  friend bool operator<(const Real& a, const Real& b);
  friend bool operator<=(const Real& a, const Real& b);
  friend bool operator>(const Real& a, const Real& b) { return b < a; }
  friend bool operator>=(const Real& a, const Real& b) { return b <= a; }
  friend bool is_zero(const Real& a) { return a.kind_ == zero_kind || a.kind_ == -zero_kind; }

 private:
  friend class Storage;
  static constexpr int zero_kind = 2;

  void assign(double value);

  // The parts of a number in MPFR's custom interface. The kind carries the sign.
  std::array<unsigned long, 3> significand_{};
  long exponent_ = 0;
  int kind_ = zero_kind;
};

Real abs(const Real& a);
Real sqrt(const Real& a);
Real sin(const Real& a);
Real cos(const Real& a);

// Scientific notation with enough digits to give `a` back.
std::string to_string(const Real& a);

// For code that is written once over double and Real.
inline bool is_zero(double a) { return a == 0; }

}  // namespace slipcheck::reference
