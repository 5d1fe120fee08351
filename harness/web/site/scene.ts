// A pixel shader and its reflection in, a pipeline that covers the target with it out.

import type { Member, PixelShader, Resource } from "./compiler-worker.ts";

/** What a constant of each name is given. Any other is zero. */
export type Inputs = Record<"time" | "resolution" | "mouse", number[]>;

export interface Scene {
  draw(target: GPUTextureView, inputs: Inputs): void;
}

// TypeScript's library lacks WebGPU's tables of flags.
const FRAGMENT = 0x2;
const UNIFORM_AND_COPY_DST = 0x48;
const TEXTURE_BINDING_AND_COPY_DST = 0x6;
const CHECKER_SIDE = 256;

interface Bound {
  entry: Partial<GPUBindGroupLayoutEntry>;
  resource: GPUBindingResource;
  update?(inputs: Inputs): void;
}

export async function buildScene(
  device: GPUDevice,
  format: GPUTextureFormat,
  { wgsl, reflection }: PixelShader,
): Promise<Scene> {
  const missing = reflection.webgpu_features.filter((name) => !device.features.has(name));
  if (missing.length > 0) throw new Error(`This adapter lacks ${missing.join(" and ")}.`);
  const used = reflection.resources.filter((resource) => resource.used);
  const sets = Math.max(0, ...used.map(({ set }) => set + 1));
  if (sets > device.limits.maxBindGroups) {
    throw new Error(`This adapter has spaces 0 to ${device.limits.maxBindGroups - 1}.`);
  }
  const all = used.map((each) => ({ set: each.set, binding: each.binding, ...bind(device, each) }));
  device.pushErrorScope("validation");
  const groups = Array.from({ length: sets }, (_, set) => {
    const own = all.filter((each) => each.set === set);
    const layout = device.createBindGroupLayout({
      entries: own.map(({ binding, entry }) => ({ ...entry, binding, visibility: FRAGMENT })),
    });
    return { layout, group: device.createBindGroup({ layout, entries: own }) };
  });
  const descriptor = {
    layout: device.createPipelineLayout({ bindGroupLayouts: groups.map(({ layout }) => layout) }),
    vertex: { module: device.createShaderModule({ code: vertexShader(reflection.inputs) }) },
    fragment: { module: device.createShaderModule({ code: wgsl }), targets: [{ format }] },
  };
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  const pipeline = await device.createRenderPipelineAsync(descriptor);
  return {
    draw(view, inputs) {
      for (const { update } of all) update?.(inputs);
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }],
      });
      pass.setPipeline(pipeline);
      for (const [set, { group }] of groups.entries()) pass.setBindGroup(set, group);
      pass.draw(3);
      pass.end();
      device.queue.submit([encoder.finish()]);
    },
  };
}

/** One triangle. Every varying runs from 0 at the top left to 1, as in the suite's own draws. */
function vertexShader(inputs: PixelShader["reflection"]["inputs"]) {
  const varyings = inputs.flatMap(({ location, components, vectors }) =>
    location === null
      ? []
      : Array.from({ length: vectors }, (_, index) => ({ at: location + index, components })),
  );
  const members = varyings.map(
    ({ at, components }) =>
      `@location(${at}) v${at}: ${components > 1 ? `vec${components}f` : "f32"},`,
  );
  const values = varyings.map(({ components }) => `uv.${"xyzw".slice(0, components)},`);
  return `struct Out { @builtin(position) position: vec4f, ${members.join(" ")} }
    @vertex fn main(@builtin(vertex_index) id: u32) -> Out {
      let uv = vec4f(f32(id & 1) * 2, f32(id & 2), 0, 1);
      return Out(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), ${values.join(" ")});
    }`;
}

function bind(device: GPUDevice, { name, kind, hlsl_type, contents }: Resource): Bound {
  if (kind === "uniform_buffer" && contents) {
    const words = new Float32Array(Math.ceil(Math.max(contents.size, 1) / 16) * 4);
    const buffer = device.createBuffer({ size: words.byteLength, usage: UNIFORM_AND_COPY_DST });
    const update = (inputs: Inputs) => {
      for (const member of contents.members ?? [])
        words.set(given(member, inputs), member.offset / 4);
      device.queue.writeBuffer(buffer, 0, words);
    };
    return { entry: { buffer: {} }, resource: { buffer }, update };
  }
  if (kind === "sampler") {
    const [filter, mode] = ["linear", "repeat"] as const;
    const sampler = {
      magFilter: filter,
      minFilter: filter,
      addressModeU: mode,
      addressModeV: mode,
    };
    return { entry: { sampler: {} }, resource: device.createSampler(sampler) };
  }
  if (kind === "texture" && /^Texture2D(<|$)/.test(hlsl_type)) {
    return { entry: { texture: {} }, resource: checker(device).createView() };
  }
  throw new Error(
    `The picture binds constant buffers, samplers and Texture2D, and ${name} is a ${hlsl_type}.`,
  );
}

function given({ name, kind, scalar, components }: Member, inputs: Inputs) {
  const named = Object.entries(inputs).find(([key]) => key === name.toLowerCase());
  return kind === "vector" && scalar === "f32" ? (named?.[1].slice(0, components) ?? []) : [];
}

function checker(device: GPUDevice) {
  const texels = Uint32Array.from({ length: CHECKER_SIDE ** 2 }, (_, index) => {
    const [x, y] = [index % CHECKER_SIDE, Math.floor(index / CHECKER_SIDE)];
    return (x ^ y) & 32 ? 0xff_f0_f0_f0 : 0xff_c0_00_00 + (y << 8) + x;
  });
  const size = [CHECKER_SIDE, CHECKER_SIDE];
  const usage = TEXTURE_BINDING_AND_COPY_DST;
  const texture = device.createTexture({ size, format: "rgba8unorm", usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: 4 * CHECKER_SIDE }, size);
  return texture;
}
