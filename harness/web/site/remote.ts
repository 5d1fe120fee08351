// Calls into a worker, one at a time. WebAssembly that has thrown cannot be trusted again, so any
// error ends the worker, as does a call that takes too long.

type Api = Record<string, (...values: never[]) => unknown>;
type Reply = { value: unknown } | { error: string };

/** Why a worker has ended. */
export class Ending extends Error {
  constructor(
    readonly cause: "crash" | "hang" | "stop",
    message: string,
  ) {
    super(message);
  }
}

export class Remote<Calls extends Api> {
  #worker: Worker;
  #ending: Ending | null = null;
  #waiting: { resolve(value: never): void; reject(ending: Ending): void } | null = null;

  constructor(script: string) {
    this.#worker = new Worker(script, { type: "module" });
    this.#worker.onerror = ({ message }) =>
      this.end(new Ending("crash", message ?? `cannot load ${script}`));
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("error" in data) this.end(new Ending("crash", data.error));
      else this.#waiting?.resolve(data.value as never);
    };
  }

  get hasEnded() {
    return this.#ending !== null;
  }

  call<Name extends keyof Calls>(
    name: Name,
    values: Parameters<Calls[Name]>,
    seconds = Number.POSITIVE_INFINITY,
  ) {
    // Ticks are counted, so that the time for which a phone sleeps is not.
    let ticks = 0;
    const clock = setInterval(() => {
      if (++ticks >= seconds) this.end(new Ending("hang", `it took more than ${seconds} s`));
    }, 1000);
    return new Promise<Awaited<ReturnType<Calls[Name]>>>((resolve, reject) => {
      if (this.#ending) return reject(this.#ending);
      this.#waiting = { resolve, reject };
      this.#worker.postMessage({ name, values });
    }).finally(() => clearInterval(clock));
  }

  end(ending: Ending) {
    this.#ending ??= ending;
    this.#worker.terminate();
    this.#waiting?.reject(this.#ending);
  }
}

/** The worker's side. */
export function serve(calls: Api) {
  const reply = (message: Reply) => postMessage(message);
  const fail = (error: unknown) =>
    reply({ error: error instanceof Error ? error.message : String(error) });
  // A panic in a future is thrown from a task of its own.
  addEventListener("unhandledrejection", ({ reason }) => fail(reason));
  addEventListener("message", async ({ data }: MessageEvent<{ name: string; values: never[] }>) =>
    reply({ value: await calls[data.name]?.(...data.values) }),
  );
}
