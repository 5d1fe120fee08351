// The frame of both pages. `html`, `place` and the other globals are the dashboard's own.

const PAGES = [
  { label: "Playground", file: "./" },
  { label: "Suite", file: "suite.html" },
  ...(DASHBOARD ? [{ label: "Dashboard", file: DASHBOARD }] : []),
];

export function showPage(current: string, content: HTMLElement) {
  const links = PAGES.map(({ label }) =>
    html("a", { "aria-current": label === current && "page" }, label),
  );
  const theme = html("button", { id: "theme", type: "button" });
  const isDark = () => {
    const chosen = place().get("theme");
    return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  };
  const draw = () => {
    document.documentElement.dataset.theme = place().get("theme") ?? "";
    theme.textContent = isDark() ? "Light theme" : "Dark theme";
    for (const [index, link] of links.entries()) {
      link.href = link.ariaCurrent ? address({}) : PAGES[index]?.file + freshAddress({});
    }
  };
  theme.addEventListener("click", () => remember({ theme: isDark() ? "light" : "dark" }));
  addEventListener("hashchange", draw);
  addEventListener("remembered", draw);
  draw();
  const brand = html("span", { class: "brand" }, "Shadeproof");
  const pages = html("nav", { "aria-label": "Pages" }, links);
  document.body.append(html("header", {}, brand, pages, theme), content);
}

/** Changes the address, with no entry in the history and no `hashchange`. */
export function remember(changes: Record<string, string | null>) {
  history.replaceState(null, "", address(changes));
  dispatchEvent(new Event("remembered"));
}

export function button(id: string, label: string, action: () => unknown) {
  const element = html("button", { id, type: "button", class: "chip" }, label);
  element.addEventListener("click", action);
  return element;
}

/** Makes these an element's only children. */
export function show(element: Element, ...children: Child[]) {
  element.replaceChildren();
  fill(element, {}, children);
}

export function messageOf(error: unknown) {
  return error instanceof Error ? error.message : String(error);
}
