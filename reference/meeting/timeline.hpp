#pragma once

// The rest of a step, meeting by meeting: which is next, and where the bodies are by then.

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "reference/meeting/first_meeting.hpp"
#include "reference/meeting/review.hpp"

namespace slipcheck::reference {

class Timeline {
 public:
  // `solids` are at the start of the step, with the velocities that they set out with. The timeline moves
  // them.
  Timeline(std::span<Solid> solids, std::vector<Ruling> rulings, double h);

  // Moves all bodies on to the next meeting, and returns its pair; nothing if the step has no more.
  std::optional<BodyPair> advance();

  // Seconds since the start of the step, and until its end.
  const Real& now() const { return now_; }
  double time_left() const { return static_cast<double>(h_ - now_); }

  // Whether a body of the pair has had all the meetings that one step allows.
  bool is_exhausted(const BodyPair& pair) const;

  // These bodies have new velocities from now on. Unless `look_ahead`, they look for no more meetings.
  void redirect(const std::vector<int>& bodies, bool look_ahead);

  // Puts each body back where its last straight path began, and returns when that was. So a body that met
  // nothing can take the step in one piece, whatever others did.
  std::vector<Real> rewind();

 private:
  struct Appointment {
    Real time;
    Meeting meeting;
  };

  void look_for_meetings(const std::vector<bool>& of_bodies);

  std::span<Solid> solids_;
  std::vector<Ruling> rulings_;
  double h_;
  Real now_;
  std::vector<Solid> departures_;  // each body where its present path began
  std::vector<Real> departure_times_;
  std::vector<std::size_t> work_;
  std::map<BodyPair, Appointment> appointments_;
};

}  // namespace slipcheck::reference
