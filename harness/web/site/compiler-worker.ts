// The compiler, in a worker of its own. `src/compiler.rs` is the other side of these types.

import initialise, { compile } from "../generated/compiler.js";
import { serve } from "./remote.ts";

export interface Request {
  source: string;
  entry: string;
  stage: string;
  target: string;
  version: string;
  sixteenBits: boolean;
  view: string;
}

export interface Reply {
  diagnostics: Problem[];
  stage: string | null;
  text: Made<string>;
  picture: Made<PixelShader> | null;
}

export type Made<T> = { Ok: T } | { Err: string };

export interface Problem {
  severity: "error" | "warning";
  code: string;
  message: string;
  location: {
    file: string;
    line: number;
    column: number;
    end_line: number;
    end_column: number;
  } | null;
  notes: string[];
  helps: string[];
}

export interface PixelShader {
  wgsl: string;
  reflection: {
    webgpu_features: GPUFeatureName[];
    inputs: { location: number | null; components: number; vectors: number }[];
    resources: Resource[];
  };
}

export interface Resource {
  name: string;
  hlsl_type: string;
  kind: string;
  set: number;
  binding: number;
  used: boolean;
  contents: { size: number; members?: Member[] } | null;
}

export interface Member {
  name: string;
  offset: number;
  kind: string;
  scalar?: string;
  components?: number;
}

const calls = {
  start: async () => void (await initialise({ module_or_path: "compiler.wasm" })),
  compile: (request: Request): Reply => JSON.parse(compile(JSON.stringify(request))),
};

export type CompilerCalls = typeof calls;

serve(calls);
