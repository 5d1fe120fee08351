// The data that the Rust modules beside this folder write.

type Outcome =
  | "pass"
  | "fail"
  | "crash"
  | "timeout"
  | "skip"
  | "expected-failure"
  | "unexpected-pass"
  | "flake";

type Change =
  | "newly-failing"
  | "less-precise"
  | "still-failing"
  | "still-less-precise"
  | "newly-known"
  | "flaky"
  | "fixed"
  | "newly-skipped"
  | "gone";

type Cause = "driver" | "compiler" | "case" | "route" | "harness" | "known failures";

interface Run {
  number: number;
  time: number;
  date: string;
  batch: string | null;
  commit: string | null;
  compiler_version: string;
  harness_version: string;
  vendor: string;
  device: string;
  driver: string;
  machines: string[];
  gaps: string[];
  is_whole: boolean;
}

interface Point extends Run {
  right: number;
  wrong: number;
  skipped: number;
  not_run: number;
  is_rerun: boolean;
}

interface Target {
  name: string;
  adapter: string;
  machine: string;
  label: string;
  compiler: string;
  route: string;
  run: Run;
  baseline: [run: Run, compiler: string] | null;
  recent: [right: number, wrong: number, fallsShort: boolean][];
  status: "current" | "silent" | "dormant";
  warnings: string[];
  reruns: string[];
  overdue_at: number | null;
}

/** A target, and where its cells are in a row. */
interface Column {
  target: Target;
  index: number;
}

interface State {
  outcome: Outcome | null;
  change: Change | null;
  causes: Cause[];
  since: string | null;
  suspects: Cause[];
  is_flaky: boolean;
  is_stale: boolean;
}

interface Row {
  name: string;
  file: string;
  cells: (number | null)[];
}

interface Overview {
  targets: Target[];
  states: State[];
  rows: Row[];
}

interface Precision {
  intrinsic: string;
  worst_ulps: number;
  at: string;
  worst_absolute: number;
  unbounded?: string;
  known?: string;
}

interface Measurement extends Precision {
  vendor: string;
  compiler: string;
  case: string;
  target: string;
  outcome: Outcome;
}

interface Check {
  label: string;
  compared: number;
  wrong: number;
  recorded?: boolean;
  values: {
    place: string;
    expected: string;
    expected_bits: string;
    actual: string;
    actual_bits: string;
    ok: boolean;
  }[];
  images?: Images;
}

interface Images {
  expected: string;
  actual: string;
  difference: string;
  texels?: Texels;
}

interface Texels {
  class: "float" | "unorm" | "snorm" | "unsigned" | "signed";
  bytes: number;
  channels: number;
  origin: [number, number, number];
  rows: number;
  expected: string;
  actual: string;
}

interface Evidence {
  reason: string | null;
  details: string | null;
  stderr: string | null;
  notes?: string[];
  checks: Check[];
  precision: Precision[];
}

interface CaseResult {
  target: string;
  state: State;
  run: Run;
  evidence: Evidence;
  milliseconds: number;
  source: number;
  suspects: { cause: Cause; passes_on: string }[];
  errors: [Precision, Precision][];
  transitions: {
    run: number;
    outcome: Outcome | null;
    causes: Cause[];
    reason: string | null;
    errors: [Precision, Precision][];
  }[];
}

interface CasePage {
  name: string;
  results: (CaseResult | null)[];
  sources: Record<number, { path: string; text: string }[]>;
}

/** Each file in data/, by its name. */
interface Data {
  overview: Overview;
  runs: [target: string, points: Point[]][];
  precision: Measurement[];
  [page: `cases/${string}`]: CasePage;
}

type Child = Node | string | number | false | null | undefined | Child[];

type Attributes = Record<string, string | number | false | null | undefined>;
