// Highlighting for HLSL and for what it becomes. The colours are in `style.css`.

import { StreamLanguage } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";

const CONTROL = "if else for while do switch case default break continue return discard struct ";

function cLike(keywords: string, types: RegExp) {
  const set = (words: string) => Object.fromEntries(words.split(" ").map((word) => [word, true]));
  const mode = clike({
    name: "c",
    keywords: set(CONTROL + keywords),
    blockKeywords: set("if else for while do switch struct"),
    atoms: set("true false"),
  });
  return StreamLanguage.define({
    ...mode,
    token(stream, state) {
      if (stream.match(/^(#\s*\w+|@\w+)/)) return "meta";
      const style = mode.token(stream, state);
      if (style !== "variable") return style;
      if (types.test(stream.current())) return "typeName";
      if (/^SV_/i.test(stream.current())) return "meta";
      return stream.peek() === "(" ? "variableName.function" : null;
    },
  });
}

export const hlsl = cLike(
  "cbuffer tbuffer class enum namespace template typename typedef using operator this sizeof " +
    "const static uniform extern inline export groupshared globallycoherent precise register " +
    "packoffset in out inout row_major column_major linear centroid nointerpolation " +
    "noperspective sample snorm unorm",
  new RegExp(
    "^(void|vector|matrix|" +
      "(bool|u?int|dword|half|float|double|min1[026](float|u?int)|(float|u?int)(16|32|64)_t)" +
      "([1-4](x[1-4])?)?|(RW|RasterizerOrdered|Append|Consume)?" +
      "(Texture([123]D|Cube)(MS)?(Array)?|(Structured|ByteAddress|Constant)?Buffer)|" +
      "Sampler(Comparison)?State|(Point|Line|Triangle)Stream|(In|Out)putPatch|" +
      "Ray(Query|Desc|tracingAccelerationStructure))$",
  ),
);

export const wgsl = cLike(
  "fn let var const override alias enable diagnostic loop continuing",
  /^(bool|[iuf](16|32)|vec[234]|mat[234]x[234]|array|atomic|ptr|sampler\w*|texture_\w+)$/,
);

export const msl = cLike(
  "using namespace typedef const constant device thread threadgroup kernel vertex fragment",
  /^(void|metal|sampler|(packed_)?(bool|u?int|u?short|u?long|half|float)([234](x[234])?)?)$/,
);

function byPatterns(rules: [RegExp, string | null][]) {
  return StreamLanguage.define({
    token(stream) {
      const rule = rules.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });
}

const STRING: [RegExp, string] = [/^"(\\.|[^"\\])*"/, "string"];
const NUMBER: [RegExp, string] = [/^-?\d[\w.+-]*/, "number"];

export const toml = byPatterns([
  [/^#.*/, "comment"],
  [/^[\w.]+(?=\s*=)/, "propertyName"],
  [/^(true|false|nan|inf)\b/, "atom"],
  [/^'[^']*'/, "string"],
  STRING,
  NUMBER,
  [/^\w+/, null],
]);

/** An instruction's name is the first word of its line that is not an id or an id's name. */
export const spirv = StreamLanguage.define({
  startState: () => ({ isNamed: false }),
  token(stream, state) {
    if (stream.sol()) state.isNamed = false;
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(STRING[0])) return "string";
    if (stream.match(/^\([^)]*\)/)) return "typeName";
    if (stream.match(NUMBER[0])) return state.isNamed ? "number" : "propertyName";
    if (!stream.match(/^\w+/)) {
      stream.next();
      return null;
    }
    const isName = !state.isNamed;
    state.isNamed = true;
    return isName ? "keyword" : null;
  },
});

export const json = byPatterns([
  [/^"\w+"(?=:)/, "propertyName"],
  [/^(true|false|null)/, "atom"],
  STRING,
  NUMBER,
]);

export const tree = byPatterns([
  [/^\d+:(\d+|\?)/, "comment"],
  [/^'[^']*'/, "variableName.function"],
  [/^\( .*\)/, "typeName"],
  NUMBER,
  [/^\w+/, null],
]);
