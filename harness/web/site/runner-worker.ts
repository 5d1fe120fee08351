// The harness, in a worker of its own.

import initialise, { addFile, Session } from "../generated/runner.js";
import type { Platform } from "./gpu.ts";
import { serve } from "./remote.ts";

/** By their paths in the suite. One that is not text is a list of bytes. */
export type Files = Record<string, string | number[]>;

let session: Session;

const calls = {
  async start(platform: Platform, files: Files) {
    await initialise({ module_or_path: "runner.wasm" });
    for (const [path, contents] of Object.entries(files)) {
      const isText = typeof contents === "string";
      addFile(path, isText ? new TextEncoder().encode(contents) : Uint8Array.from(contents));
    }
    session = new Session(JSON.stringify(platform));
  },
  names: () => session.names(),
  header: (...values: Parameters<Session["header"]>) => session.header(...values),
  open: () => session.open(),
  run: (name: string) => session.run(name),
  stopped: (...values: Parameters<Session["stopped"]>) => session.stopped(...values),
};

export type RunnerCalls = typeof calls;

serve(calls);
