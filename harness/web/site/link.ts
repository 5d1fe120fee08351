// The playground's whole state as a word of its address, and back.

export interface Work {
  source: string;
  /** A case's TOML. */
  rows: string;
  entry: string;
  stage: string;
  target: string;
  version: string;
  sixteenBits: boolean;
}

export const BLANK: Work = {
  source: "",
  rows: "",
  entry: "main",
  stage: "inferred",
  target: "vulkan",
  version: "2021",
  sixteenBits: false,
};

function through(contents: BlobPart, stream: CompressionStream | DecompressionStream) {
  return new Response(new Blob([contents]).stream().pipeThrough(stream));
}

/** JSON, deflated, in the base64 of URLs. */
export async function pack(work: Work) {
  const packed = through(JSON.stringify(work), new CompressionStream("deflate"));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws for a word that is damaged or cut short. */
export async function unpackWork(word: string): Promise<Work> {
  const text = atob(word.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  const given = await through(bytes, new DecompressionStream("deflate")).json();
  const fields = Object.entries(BLANK).map(([key, blank]) => [
    key,
    typeof given[key] === typeof blank ? given[key] : blank,
  ]);
  return Object.fromEntries(fields);
}
