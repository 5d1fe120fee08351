// What the playground offers to start from. The first is what it opens with.

import halves from "./examples/halves.hlsl";
import halvesRows from "./examples/halves.toml";
import marble from "./examples/marble.hlsl";
import reduction from "./examples/reduction.hlsl";
import samples from "./examples/samples.hlsl";
import samplesRows from "./examples/samples.toml";
import sizes from "./examples/sizes.hlsl";
import sizesRows from "./examples/sizes.toml";
import tunnel from "./examples/tunnel.hlsl";

export const EXAMPLES = [
  { key: "marble", label: "Marble", source: marble, rows: "" },
  { key: "tunnel", label: "Textured tunnel", source: tunnel, rows: "" },
  { key: "halves", label: "Packed halves", source: halves, rows: halvesRows },
  { key: "samples", label: "Sample positions", source: samples, rows: samplesRows },
  { key: "sizes", label: "Texture sizes", source: sizes, rows: sizesRows },
  { key: "reduction", label: "Templates and waves", source: reduction, rows: "" },
] as const;
