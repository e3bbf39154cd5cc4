#include "properties/generate/one_answer_scene.hpp"

#include "properties/generate/scenarios.hpp"
#include "properties/generate/whole_scene.hpp"

namespace slipcheck {
namespace {

enum class Kind { bounce, impact, slide, spin, corner, crowd };

std::optional<Trial> draw_frictionless_balls(Draw& draw, EngineInfo engine) {
  std::erase_if(engine.pairs,
                [](const std::string& pair) { return pair != "plane-sphere" && pair != "sphere-sphere"; });
  std::optional<Scene> scene = draw_whole_scene(draw, engine, Surroundings::still, 3);
  if (!scene) return std::nullopt;
  scene->world.friction = scene->world.spinning_friction = scene->world.restitution = 0;
  return Trial{.scene = std::move(*scene)};
}

std::optional<Stage> draw_on_floor(Draw& draw, const EngineInfo& engine, Kind kind) {
  std::optional<Stage> stage =
      kind == Kind::bounce ? draw_stage(draw, engine, {Shape::sphere}, Supports::floors)
      : kind == Kind::corner
          ? draw_stage(draw, engine, {Shape::box, Shape::capsule}, Supports::floors)
          : draw_stage(draw, engine, {Shape::box, Shape::box, Shape::sphere}, Supports::floors);
  if (!stage) return std::nullopt;
  World& world = stage->world();
  if (kind == Kind::bounce) {
    drop_ball(draw, engine, *stage);
    world.steps /= 2;
  } else if (kind == Kind::corner) {
    world.friction /= 4;
    world.restitution = draw_restitution(draw, engine);
    stand_on_corner(draw, *stage);
    const double speed = draw_speed(draw, stage->size(), world.dt) / 3;
    aim(draw, *stage, speed * direction(draw_heading(draw) - Vec3{0, 0, 1}), 2);
  } else {
    world.friction = draw_friction(draw, 0.05);
    world.spinning_friction = draw_spinning_friction(draw, engine, stage->size());
    world.steps = 20;
    (kind == Kind::slide ? slide : spin_in_place)(draw, *stage, draw.uniform(15, 30));
  }
  return stage;
}

}  // namespace

std::optional<Trial> draw_one_answer_trial(Draw& draw, const EngineInfo& engine, Supports supports) {
  const Kind wish = draw.one_of({Kind::bounce, Kind::bounce, Kind::impact, Kind::impact, Kind::slide,
                                 Kind::slide, Kind::spin, Kind::corner, Kind::crowd});
  for (const Kind kind :
       {supports == Supports::free ? Kind::impact : wish, Kind::impact, Kind::slide, Kind::corner}) {
    if (kind == Kind::crowd) {
      if (std::optional<Trial> trial = draw_frictionless_balls(draw, engine)) return trial;
    } else if (kind == Kind::impact) {
      if (std::optional<Stage> stage = draw_stage(draw, engine, {Shape::sphere}, supports)) {
        throw_at_support(draw, engine, *stage);
        return finish(draw, engine, std::move(*stage));
      }
      if (supports == Supports::free) break;
    } else if (std::optional<Stage> stage = draw_on_floor(draw, engine, kind)) {
      return finish(draw, engine, std::move(*stage));
    }
  }
  return std::nullopt;
}

}  // namespace slipcheck
