#pragma once

// The reference's number: binary floating point with 50 decimal digits, correctly rounded.
// It is a plain value, and only real.cpp sees Boost and MPFR, whose headers are slow to compile.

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

  Real operator-() const {
    Real negated = *this;
    negated.kind_ = -kind_;
    return negated;
  }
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
  friend Real abs(const Real& a) { return a.kind_ < 0 ? -a : a; }
  friend bool is_zero(const Real& a) { return a.kind_ == zero_kind || a.kind_ == -zero_kind; }

 private:
  friend class MpfrView;
  static constexpr int zero_kind = 2;

  void assign(double value);

  // The parts of a number in MPFR's custom interface. The kind carries the sign.
  std::array<unsigned long, 3> significand_{};
  long exponent_ = 0;
  int kind_ = zero_kind;
};

Real sqrt(const Real& a);
Real sin(const Real& a);
Real cos(const Real& a);

// Scientific notation with enough digits to give `a` back.
std::string to_string(const Real& a);

// For code that is written once over double and Real.
inline bool is_zero(double a) { return a == 0; }

}  // namespace slipcheck::reference
