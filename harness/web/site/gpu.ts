// The browser and its adapter, or what to try where there is none.

/** `Platform` in the harness's `execute/browser.rs`. */
export interface Platform {
  browser: string;
  version: string;
  system: string;
  vendor: string;
  architecture: string;
  description: string;
}

interface ClientHints {
  getHighEntropyValues(
    hints: string[],
  ): Promise<{ fullVersionList?: { brand: string; version: string }[] }>;
}

/** Each browser's user agent also names those below it. */
const BROWSERS: [string, RegExp][] = [
  ["Edge", /Edg(?:A|iOS)?\/([\d.]+)/],
  ["Opera", /OPR\/([\d.]+)/],
  ["Samsung Internet", /SamsungBrowser\/([\d.]+)/],
  ["Firefox", /(?:Firefox|FxiOS)\/([\d.]+)/],
  ["Chrome", /(?:Chrome|CriOS)\/([\d.]+)/],
  ["Safari", /Version\/([\d.]+)/],
];
const SYSTEMS: [string, RegExp][] = [
  ["Android", /Android/],
  ["iOS", /iPhone|iPad/],
  ["ChromeOS", /CrOS/],
  ["Windows", /Windows/],
  ["macOS", /Macintosh/],
  ["Linux", /Linux/],
];

/** The one that the harness asks for. */
export async function findAdapter() {
  if (!("gpu" in navigator)) return null;
  return navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
}

export async function describe({ info }: GPUAdapter): Promise<Platform> {
  const agent: Navigator & { userAgentData?: ClientHints } = navigator;
  const [browser, pattern] = BROWSERS.find(([, each]) => each.test(agent.userAgent)) ?? [];
  // Chromium's user agent has only the major version.
  const hints = await agent.userAgentData?.getHighEntropyValues(["fullVersionList"]);
  const brand = (name = "") => hints?.fullVersionList?.find((each) => each.brand.includes(name));
  const exact = brand(browser) ?? brand("Chromium");
  return {
    browser: browser ?? "Unknown browser",
    version: exact?.version ?? pattern?.exec(agent.userAgent)?.[1] ?? "",
    system: SYSTEMS.find(([, each]) => each.test(agent.userAgent))?.[0] ?? "Unknown system",
    vendor: info.vendor,
    architecture: info.architecture,
    description: info.description,
  };
}

export function withoutWebgpu() {
  const [title, advice] = !isSecureContext
    ? ["WebGPU needs a secure page", "Open this page over HTTPS, or from localhost."]
    : "gpu" in navigator
      ? [
          "This browser offers no WebGPU adapter",
          "Turn on its graphics acceleration and update the graphics driver. If a GPU has just " +
            "crashed, restart the browser. On Linux, Chrome may need " +
            "chrome://flags/#enable-unsafe-webgpu and #enable-vulkan.",
        ]
      : [
          "This browser has no WebGPU",
          "Try a current Chrome, Edge, Safari or Firefox. Where Firefox has it turned off, set " +
            "dom.webgpu.enabled in about:config.",
        ];
  return html("div", { class: "notice no-webgpu", role: "status" }, html("b", {}, title), advice);
}
