// Runs cases through the harness's worker, and starts another when one crashes or hangs.

import type { Platform } from "./gpu.ts";
import { Ending, Remote } from "./remote.ts";
import type { Files, RunnerCalls } from "./runner-worker.ts";

/** As `shadeproof run` has it. */
export const DEFAULT_TIMEOUT = 60;

// The lines of a result file, as far as the pages read them. The harness's `results.rs` has the rest.

export interface Header {
  id: string;
  time: number;
  adapters: [{ id: string }];
}

export interface Test extends Partial<Evidence> {
  case: string;
  outcome: Outcome;
}

export interface Result {
  source: { hash: string; files: { path: string; text: string }[] };
  test: Test;
}

export class Runner {
  /** The seconds that a test may take. */
  timeout = DEFAULT_TIMEOUT;
  #remote: Remote<RunnerCalls> | null = null;

  constructor(
    readonly platform: Platform,
    readonly files: Files,
  ) {}

  async names() {
    return (await this.#started()).call("names", []);
  }

  async header(commit: string | null, isFiltered: boolean): Promise<Header> {
    const remote = await this.#started();
    return JSON.parse(await remote.call("header", [this.platform.system, commit, isFiltered]));
  }

  /** Throws where there is no device to be had, which is no test's fault, and after `stop`. */
  async run(name: string) {
    const remote = await this.#started();
    await remote.call("open", [], DEFAULT_TIMEOUT);
    return remote
      .call("run", [name], this.timeout)
      .then(parse, (ending: Ending) => this.judge(name, ending));
  }

  /** The result of a test that ended its worker. Compiling it again shows which part is to blame. */
  async judge(name: string, ending: Ending, isInCompiler = false): Promise<Result> {
    if (ending.cause === "stop") throw ending;
    const remote = await this.#started();
    const hasHung = ending.cause === "hang";
    return remote
      .call("stopped", [name, hasHung, isInCompiler, ending.message], DEFAULT_TIMEOUT)
      .then(parse, (again: Ending) => {
        if (isInCompiler || again.cause === "stop") throw again;
        return this.judge(name, ending, true);
      });
  }

  stop() {
    this.#remote?.end(new Ending("stop", "it was stopped"));
  }

  async #started() {
    if (this.#remote && !this.#remote.hasEnded) return this.#remote;
    const remote = new Remote<RunnerCalls>("runner-worker.js");
    this.#remote = remote;
    await remote.call("start", [this.platform, this.files]);
    return remote;
  }
}

function parse(lines: string): Result {
  const [source, test] = JSON.parse(lines);
  return { source, test };
}
