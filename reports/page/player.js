// Plays a failure in the engine, its twin if it has one, and the reference, side by side under one clock.

import { Camera, isSound } from "./camera.js";
import { drawScene } from "./scene.js";
import { curveColour, onThemeChange, referenceKey } from "./theme.js";
import { norm } from "./vector.js";

/** Failures last from one step to minutes, so all are played in a time that can be watched. */
const secondsToPlay = { least: 2, most: 8 };

/** @param {SceneData} scene */
function topSpeedOf(scene) {
  const poses = scene.tracks.flat(2).filter(isSound);
  // Below what gravity adds in a step, a velocity is noise and should not fill the picture.
  return poses.reduce((most, pose) => Math.max(most, norm(pose.slice(7))), norm(scene.gravity) * scene.dt);
}

/**
 * The runs of one scene share a camera. A twin has its own, since it may differ in size and place.
 * @param {AnimationData} animation
 */
function panesOf({ scene, twin, key }) {
  const setOf = (/** @type {SceneData} */ of) => ({
    bodies: of.bodies,
    camera: new Camera(of),
    topSpeed: topSpeedOf(of),
  });
  const own = setOf(scene);
  return [
    { ...own, track: scene.tracks[0], key },
    ...(twin ? [{ ...setOf(twin), track: twin.tracks[0], key }] : []),
    { ...own, track: scene.tracks[1], key: referenceKey },
  ];
}

export class Player {
  playing = false;

  /**
   * @param {Element} stage
   * @param {AnimationData} animation
   * @param {(seconds: number) => void} onTime
   */
  constructor(stage, animation, onTime) {
    this.animation = animation;
    this.onTime = onTime;
    this.panes = panesOf(animation);
    this.canvases = [...stage.querySelectorAll("canvas")];
    this.button = /** @type {HTMLButtonElement} */ (stage.querySelector("button"));
    this.slider = /** @type {HTMLInputElement} */ (stage.querySelector("input"));
    this.clock = /** @type {HTMLOutputElement} */ (stage.querySelector("output"));
    this.failingFrame = Math.max(0, animation.steps.indexOf(animation.failingStep));
    this.slider.max = String(animation.steps.length - 1);
    this.slider.valueAsNumber = this.failingFrame;

    this.button.addEventListener("click", () => (this.playing ? this.pause() : this.play()));
    this.slider.addEventListener("input", () => {
      this.pause();
      this.draw();
    });
    for (const canvas of this.canvases) {
      canvas.addEventListener("pointermove", (event) => {
        if (event.buttons !== 1) return;
        for (const camera of new Set(this.panes.map((pane) => pane.camera)))
          camera.orbit(-event.movementX / 100, event.movementY / 100);
        this.draw();
      });
    }
    new ResizeObserver(() => this.draw()).observe(this.canvases[0]);
    onThemeChange(() => this.draw());
    this.draw();
  }

  draw() {
    const { scene, steps, failingStep } = this.animation;
    const frame = this.slider.valueAsNumber;
    this.panes.forEach(({ bodies, camera, topSpeed, track, key }, pane) => {
      const frames = frame < track.length ? track.slice(0, frame + 1) : [];
      drawScene(this.canvases[pane], camera.view(frame), bodies, frames, { colour: curveColour(key), topSpeed });
    });
    const seconds = steps[frame] * scene.dt;
    this.clock.value = `${Number(seconds.toPrecision(4))} s, step ${steps[frame]}${steps[frame] === failingStep ? ": the failure" : ""}`;
    this.onTime(seconds);
  }

  play() {
    const last = this.animation.steps.length - 1;
    const at = this.slider.valueAsNumber;
    const first = at === last || at === this.failingFrame ? 0 : at;
    const real = this.animation.steps[last] * this.animation.scene.dt;
    const framesPerMs =
      (last + 1) / (1000 * Math.min(secondsToPlay.most, Math.max(secondsToPlay.least, real)));
    const began = performance.now();
    const advance = () => {
      this.slider.valueAsNumber = Math.min(
        last,
        first + Math.floor((performance.now() - began) * framesPerMs),
      );
      this.draw();
      if (this.slider.valueAsNumber === last) this.pause();
      else this.request = requestAnimationFrame(advance);
    };
    this.playing = true;
    this.button.textContent = "Pause";
    advance();
  }

  pause() {
    cancelAnimationFrame(this.request ?? 0);
    this.playing = false;
    this.button.textContent = "Play";
  }
}
