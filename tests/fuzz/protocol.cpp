#include "io/protocol/protocol.hpp"

#include <algorithm>

#include "tests/fuzz/target.hpp"

namespace slipcheck {
namespace {

// The request that seeds/protocol/reply.json answers.
void read_as_reply(std::string_view line, const RunOptions& options) {
  const Scene scene{.world = {.dt = 0.01, .steps = 1},
                    .bodies = {{.name = "floor", .shape = Shape::plane, .motion = Motion::fixed},
                               {.name = "ball", .radius = 1, .mass = 1, .inertia = {1, 1, 1}}}};
  const std::optional<Reply> reply = find_reply(line, scene, options);
  if (!reply || !reply->fault.empty() || reply->outcome.status != Outcome::Status::ok) return;
  const Trajectory& trajectory = reply->outcome.trajectory;
  promise(trajectory.states.size() == 2, "a sound reply has every step");
  for (const Frame& frame : trajectory.states) promise(frame.size() == 2, "a sound reply has every body");
  for (const std::vector<ContactImpulse>& contacts : trajectory.contacts) {
    for (const ContactImpulse& contact : contacts) {
      promise(std::min(contact.a, contact.b) >= 0 && std::max(contact.a, contact.b) < 2,
              "contacts name bodies");
    }
  }
}

}  // namespace

void exercise(std::string_view bytes) {
  find_greeting(bytes);
  read_as_reply(bytes, {});
  read_as_reply(bytes, {.contacts = true});
  read_and_rewrite(bytes, parse_request, [](const Request& request) {
    return format_request(request.scene, request.options).text;
  });
}

}  // namespace slipcheck
