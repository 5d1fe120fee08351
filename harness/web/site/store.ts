// The last run, kept in IndexedDB as each test ends, and its result file.

import type { Platform } from "./gpu.ts";
import type { Header, Result } from "./runner.ts";

export interface Plan {
  header: Header;
  platform: Platform;
  /** Changes when the suite or the harness does. */
  edition: string;
  names: string[];
  /** A page that finds this set was not left in good order: the first test without a result hung. */
  isRunning: boolean;
  seconds: number;
}

const STORE = "run";
const PLAN = "plan";

function settled<T>(request: IDBRequest<T>) {
  return new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

const opening = indexedDB.open(`shadeproof ${location.pathname}`);
opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
const database = settled(opening);

async function write(change: (store: IDBObjectStore) => void) {
  const transaction = (await database).transaction(STORE, "readwrite");
  change(transaction.objectStore(STORE));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

export class StoredRun {
  private constructor(
    readonly plan: Plan,
    /** Of the first of the plan's names, in order. */
    readonly results: Result[],
  ) {}

  static async last() {
    const store = (await database).transaction(STORE).objectStore(STORE);
    // Numbers come before strings.
    const all = await settled(store.getAll());
    return all.length > 0 ? new StoredRun(all.pop(), all) : null;
  }

  /** It takes the place of the last one. */
  static async start(plan: Plan) {
    await write((store) => {
      store.clear();
      store.put(plan, PLAN);
    });
    return new StoredRun(plan, []);
  }

  get next() {
    return this.plan.names[this.results.length];
  }

  async add(result: Result) {
    const index = this.results.push(result) - 1;
    await write((store) => store.put(result, index));
  }

  async mark(isRunning: boolean) {
    this.plan.isRunning = isRunning;
    await write((store) => store.put(this.plan, PLAN));
  }

  /** JSON Lines, as `shadeproof run --results` writes them. */
  file(label: string) {
    const { header, seconds } = this.plan;
    const lines: object[] = [label ? { ...header, label } : header];
    const written = new Set<string>();
    for (const { source, test } of this.results) {
      if (!written.has(source.hash)) lines.push(source);
      written.add(source.hash);
      lines.push(test);
    }
    const interrupted = this.next !== undefined;
    lines.push({ type: "end", tests: this.results.length, seconds, interrupted });
    const text = lines.map((line) => `${JSON.stringify(line)}\n`);
    const name = `${header.adapters[0].id}-${header.id}.jsonl`;
    return new File(text, name, { type: "application/jsonl" });
  }
}
