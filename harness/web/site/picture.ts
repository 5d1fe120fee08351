// The live picture of a pixel shader. A shader that cannot be drawn leaves the last one, dimmed.

import type { Made, PixelShader } from "./compiler-worker.ts";
import { button, messageOf, show } from "./frame.ts";
import { findAdapter, withoutWebgpu } from "./gpu.ts";
import { buildScene, type Scene } from "./scene.ts";

export class Picture {
  #canvas = html("canvas", { id: "picture", role: "img", "aria-label": "The shader's picture" });
  #message = html("div", { class: "over" });
  #clock = html("output", {});
  #pause = button("pause", "", () => this.#play(!this.#isPlaying));
  readonly element = html(
    "section",
    { class: "picture", hidden: "hidden" },
    this.#canvas,
    this.#message,
    html("div", { class: "transport" }, this.#clock, this.#pause),
  );
  #gpu: Promise<{ device: GPUDevice; context: GPUCanvasContext } | null> | null = null;
  /** What is to be shown, and what the scene was built from. */
  #wanted: PixelShader | null = null;
  #built = "";
  #scene: Scene | null = null;
  #isPlaying = false;
  #isStale = false;
  #isLooping = false;
  #time = 0;
  #mouse = [0, 0];

  constructor() {
    this.#play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    new ResizeObserver(() => this.#refresh()).observe(this.#canvas);
    this.#canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
      const scale = this.#canvas.width / this.#canvas.clientWidth;
      this.#mouse = [offsetX * scale, offsetY * scale];
      this.#refresh();
    });
  }

  /** `null` is a shader of another stage, or none. */
  show(shader: Made<PixelShader> | null) {
    this.element.hidden = shader === null;
    this.#wanted = shader && "Ok" in shader ? shader.Ok : null;
    if (shader && "Err" in shader) this.#say(shader.Err);
    this.#refresh();
  }

  #say(message: string) {
    show(this.#message, message && html("pre", { tabindex: 0 }, message));
  }

  #play(isPlaying: boolean) {
    this.#isPlaying = isPlaying;
    this.#pause.textContent = isPlaying ? "Pause" : "Play";
    this.#refresh();
  }

  /** One loop builds and draws, and waits for each, so that work never piles up on a slow GPU. */
  async #refresh() {
    this.#isStale = true;
    if (this.#isLooping) return;
    this.#isLooping = true;
    for (let last = performance.now(); this.#wanted && (this.#isStale || this.#isPlaying); ) {
      this.#isStale = false;
      const wanted = this.#wanted;
      try {
        await this.#draw(wanted);
      } catch (error) {
        if (this.#wanted === wanted) this.#fail(messageOf(error));
      }
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      // A hidden tab has no frames, and its time stands still.
      if (this.#isPlaying) this.#time += Math.min(now - last, 250) / 1000;
      last = now;
    }
    this.#isLooping = false;
  }

  #fail(message: string) {
    this.#wanted = null;
    this.#say(message);
  }

  async #draw(shader: PixelShader) {
    this.#gpu ??= this.#open();
    const gpu = await this.#gpu;
    if (!gpu) {
      this.#wanted = null;
      return show(this.#message, withoutWebgpu());
    }
    const key = JSON.stringify(shader);
    if (key !== this.#built) {
      this.#scene = await buildScene(gpu.device, navigator.gpu.getPreferredCanvasFormat(), shader);
      this.#built = key;
    }
    const canvas = this.#canvas;
    const scale = Math.min(devicePixelRatio, 2);
    const [width = 1, height = 1] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(1, Math.round(side * scale)),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const inputs = { time: [this.#time], resolution: [width, height], mouse: this.#mouse };
    this.#scene?.draw(gpu.context.getCurrentTexture().createView(), inputs);
    this.#clock.value = `${this.#time.toFixed(1)} s · ${width} × ${height}`;
    if (this.#wanted) this.#say("");
    await gpu.device.queue.onSubmittedWorkDone();
  }

  async #open() {
    const adapter = await findAdapter();
    if (!adapter) return null;
    const requiredFeatures = ["shader-f16", "subgroups", "primitive-index"] as const;
    const device = await adapter.requestDevice({
      requiredFeatures: requiredFeatures.filter((name) => adapter.features.has(name)),
    });
    // The shader may be the cause, so it is not drawn again until it is compiled again.
    void device.lost.then(({ message }) => {
      [this.#gpu, this.#built] = [null, ""];
      this.#fail(`The device was lost: ${message}\nEdit the shader to try again.`);
    });
    const context = this.#canvas.getContext("webgpu") as GPUCanvasContext;
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
    return { device, context };
  }
}
