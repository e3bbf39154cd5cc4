#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "io/protocol/json.hpp"
#include "io/protocol/protocol.hpp"
#include "io/text/text.hpp"
#include "scene/materials.hpp"
#include "scene/shapes/shapes.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

constexpr std::array<std::pair<const char*, double World::*>, 6> world_numbers{{
    {"dt", &World::dt},
    {"friction", &World::friction},
    {"restitution", &World::restitution},
    {"restitution_threshold", &World::restitution_threshold},
    {"speculative_distance", &World::speculative_distance},
    {"spinning_friction", &World::spinning_friction},
}};

void write_world(JsonWriter& json, const Scene& scene) {
  const World& world = scene.world;
  json.open('{').key("gravity").vector(world.gravity).key("steps").integer(world.steps);
  for (const auto& [key, member] : world_numbers) json.key(key).number(world.*member);
  if (has_materials(scene)) {
    for (const Coefficient& coefficient : coefficients)
      json.key(coefficient.rule_name).string(name_of(world.*coefficient.rule));
  }
  json.close('}');
}

// If any body has its own value, the others get the world's, so that an engine need only combine them.
std::vector<Body> with_values_filled_in(const Scene& scene) {
  std::vector<Body> bodies = scene.bodies;
  for (const Coefficient& coefficient : coefficients) {
    if (!has_own(scene, coefficient) || needs_plain_bodies(scene, coefficient)) continue;
    for (Body& body : bodies)
      body.*coefficient.of_body = (body.*coefficient.of_body).value_or(scene.world.*coefficient.of_world);
  }
  return bodies;
}

void write_body(JsonWriter& json, const Body& body) {
  json.open('{').key("name").string(body.name).key("shape").string(name_of(body.shape));
  for (const SizeKey* key : model_of(body.shape).size_keys) {
    if (key->length != nullptr) json.key(key->name).number(body.*key->length);
    if (key->lengths != nullptr) json.key(key->name).vector(body.*key->lengths);
  }
  json.key("motion").string(name_of(body.motion));
  if (body.motion == Motion::dynamic) json.key("mass").number(body.mass).key("inertia").vector(body.inertia);
  if (body.friction) json.key("friction").number(*body.friction);
  if (body.restitution) json.key("restitution").number(*body.restitution);
  const Quat& q = body.start.orientation;
  json.key("position").vector(body.start.position).key("orientation").numbers(std::array{q.w, q.x, q.y, q.z});
  json.key("velocity").vector(body.start.velocity);
  json.key("angular_velocity").vector(body.start.angular_velocity).close('}');
}

void write_load(JsonWriter& json, const Load& load) {
  json.open('{').key("body").integer(load.body).key("force").vector(load.force);
  json.key("torque").vector(load.torque).key("from_step").integer(load.from_step);
  json.key("to_step").integer(load.to_step).close('}');
}

void write_pair(JsonWriter& json, const PairOverride& pair, const Scene& scene) {
  const Body& a = scene.bodies.at(pair.bodies[0]);
  const Body& b = scene.bodies.at(pair.bodies[1]);
  json.open('{').key("bodies").open('[').integer(pair.bodies[0]).integer(pair.bodies[1]).close(']');
  json.key("friction").number(pair_friction(scene.world, a, b, &pair));
  json.key("restitution").number(pair_restitution(scene.world, a, b, &pair));
  json.key("inverse_mass_scale").numbers(pair.inverse_mass_scale);
  json.key("inverse_inertia_scale").numbers(pair.inverse_inertia_scale).close('}');
}

void write_scene(JsonWriter& json, const Scene& scene) {
  write_world(json.open('{').key("world"), scene);
  json.key("bodies").open('[');
  for (const Body& body : with_values_filled_in(scene)) write_body(json, body);
  json.close(']').key("loads").open('[');
  for (const Load& load : scene.loads) write_load(json, load);
  json.close(']');
  if (!scene.pairs.empty()) {
    json.key("pairs").open('[');
    for (const PairOverride& pair : scene.pairs) write_pair(json, pair, scene);
    json.close(']');
  }
  json.close('}');
}

void write_chosen_options(JsonWriter& json, const RunOptions& options) {
  json.open('{');
  for (const auto& [key, value] : options.options) json.key(key).string(value);
  json.close('}');
}

// An object's members by key: each reader takes its value, and unknown members are skipped.
using Members = std::vector<std::pair<std::string_view, std::function<void()>>>;

void read_members(JsonReader& json, const Members& members) {
  json.object([&](const std::string& key) {
    const auto found = std::ranges::find(members, key, &Members::value_type::first);
    if (found == members.end()) {
      json.skip();
    } else {
      found->second();
    }
  });
}

Shape read_shape_name(JsonReader& json) {
  const std::string name = json.string();
  for (const Shape shape : all_shapes()) {
    if (name == name_of(shape)) return shape;
  }
  throw UnknownShape(fmt::format("'{}' is not a known shape", printable(name)));
}

Motion read_motion_name(JsonReader& json) {
  const std::string name = json.string();
  for (const Motion motion : {Motion::dynamic, Motion::fixed, Motion::kinematic}) {
    if (name == name_of(motion)) return motion;
  }
  throw ProtocolError(fmt::format("'{}' is not a known motion", printable(name)));
}

CombineRule read_rule_name(JsonReader& json) {
  const std::string name = json.string();
  if (const std::optional<CombineRule> rule = combine_rule_named(name)) return *rule;
  throw ProtocolError(fmt::format("'{}' is not a known combine rule", printable(name)));
}

Quat read_orientation(JsonReader& json) {
  std::array<double, 4> q{};
  json.numbers(q);
  return {q[0], q[1], q[2], q[3]};
}

World read_world(JsonReader& json) {
  World world;
  Members members{{"gravity", [&] { world.gravity = json.vector(); }},
                  {"steps", [&] { world.steps = json.integer(); }}};
  for (const auto& entry : world_numbers) {
    members.emplace_back(entry.first, [&] { world.*entry.second = json.number(); });
  }
  for (const Coefficient& coefficient : coefficients) {
    members.emplace_back(coefficient.rule_name, [&] { world.*coefficient.rule = read_rule_name(json); });
  }
  read_members(json, members);
  return world;
}

Body read_body(JsonReader& json) {
  Body body;
  Members members{{"name", [&] { body.name = json.string(); }},
                  {"shape", [&] { body.shape = read_shape_name(json); }},
                  {"motion", [&] { body.motion = read_motion_name(json); }},
                  {"mass", [&] { body.mass = json.number(); }},
                  {"inertia", [&] { body.inertia = json.vector(); }},
                  {"friction", [&] { body.friction = json.number(); }},
                  {"restitution", [&] { body.restitution = json.number(); }},
                  {"position", [&] { body.start.position = json.vector(); }},
                  {"orientation", [&] { body.start.orientation = read_orientation(json); }},
                  {"velocity", [&] { body.start.velocity = json.vector(); }},
                  {"angular_velocity", [&] { body.start.angular_velocity = json.vector(); }}};
  for (const SizeKey* key : all_size_keys()) {
    members.emplace_back(key->name, [&json, &body, key] {
      if (key->length != nullptr) body.*key->length = json.number();
      if (key->lengths != nullptr) body.*key->lengths = json.vector();
    });
  }
  read_members(json, members);
  return body;
}

Load read_load(JsonReader& json) {
  Load load;
  read_members(json, {{"body", [&] { load.body = json.integer(); }},
                      {"force", [&] { load.force = json.vector(); }},
                      {"torque", [&] { load.torque = json.vector(); }},
                      {"from_step", [&] { load.from_step = json.integer(); }},
                      {"to_step", [&] { load.to_step = json.integer(); }}});
  return load;
}

std::array<int, 2> read_two_bodies(JsonReader& json) {
  std::vector<int> bodies;
  json.array([&] { bodies.push_back(json.integer()); });
  if (bodies.size() != 2) throw ProtocolError("a pair needs two bodies");
  return {bodies[0], bodies[1]};
}

PairOverride read_pair(JsonReader& json) {
  PairOverride pair;
  read_members(json, {{"bodies", [&] { pair.bodies = read_two_bodies(json); }},
                      {"friction", [&] { pair.friction = json.number(); }},
                      {"restitution", [&] { pair.restitution = json.number(); }},
                      {"inverse_mass_scale", [&] { json.numbers(pair.inverse_mass_scale); }},
                      {"inverse_inertia_scale", [&] { json.numbers(pair.inverse_inertia_scale); }}});
  return pair;
}

Scene read_scene(JsonReader& json) {
  Scene scene;
  read_members(json, {{"world", [&] { scene.world = read_world(json); }},
                      {"bodies", [&] { json.array([&] { scene.bodies.push_back(read_body(json)); }); }},
                      {"loads", [&] { json.array([&] { scene.loads.push_back(read_load(json)); }); }},
                      {"pairs", [&] { json.array([&] { scene.pairs.push_back(read_pair(json)); }); }}});
  return scene;
}

void read_chosen_options(JsonReader& json, RunOptions& options) {
  json.object([&](const std::string& key) { options.options[key] = json.string(); });
}

// What an engine relies on to index, divide and loop.
void check_request(const Request& request) {
  const Scene& scene = request.scene;
  if (!(scene.world.dt > 0) || scene.world.steps < 0)
    throw ProtocolError("expected a scene with dt and steps");
  if (request.options.every < 1) throw ProtocolError("'every' must be at least 1");
  const auto check_body = [&](int body) {
    if (body < 0 || body >= std::ssize(scene.bodies)) throw ProtocolError(fmt::format("no body {}", body));
  };
  for (const Load& load : scene.loads) check_body(load.body);
  for (const PairOverride& pair : scene.pairs) std::ranges::for_each(pair.bodies, check_body);
}

}  // namespace

RequestLine format_request(const Scene& scene, const RunOptions& options) {
  JsonWriter json;
  write_scene(json.open('{').key("scene"), scene);
  if (options.every > 1) json.key("every").integer(options.every);
  if (options.contacts) json.key("contacts").boolean(true);
  if (!options.options.empty()) write_chosen_options(json.key("options"), options);
  const std::string tag = fmt::format("{:016x}", std::hash<std::string>()(json.text()));
  return {json.key("tag").string(tag).close('}').line(), tag};
}

std::optional<std::string> why_not_sent(const EngineInfo& engine, const Scene& scene,
                                        const RunOptions& options) {
  for (const auto& option : options.options) {
    if (!engine.options.contains(option.first))
      return fmt::format("needs the option {}", printable(option.first));
  }
  return why_unsupported(engine, scene);
}

Request parse_request(std::string_view line) {
  Request request;
  JsonReader json(line);
  try {
    read_members(json, {{"scene", [&] { request.scene = read_scene(json); }},
                        {"every", [&] { request.options.every = json.integer(); }},
                        {"contacts", [&] { request.options.contacts = json.boolean(); }},
                        {"options", [&] { read_chosen_options(json, request.options); }},
                        {"tag", [&] { request.tag = json.string(); }}});
    check_request(request);
  } catch (const ProtocolError& error) {
    throw InputError(fmt::format("bad request: {}", error.what()));
  }
  return request;
}

}  // namespace slipcheck
