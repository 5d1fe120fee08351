// CodeMirror, as the editors and as the pane that shows the compiler's output.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Problem } from "./compiler-worker.ts";

const FILE = "playground.hlsl";

const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.keyword, class: "token-keyword" },
    { tag: tags.typeName, class: "token-type" },
    { tag: [tags.function(tags.variableName), tags.propertyName], class: "token-function" },
    { tag: [tags.number, tags.atom, tags.string], class: "token-literal" },
    { tag: tags.meta, class: "token-meta" },
    { tag: tags.comment, class: "token-comment" },
  ]),
);

function named(label: string) {
  return [colours, EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" })];
}

export class Editor {
  #view: EditorView;

  constructor(label: string, language: Extension, onChange: () => void) {
    this.#view = new EditorView({
      extensions: [
        named(label),
        language,
        lineNumbers(),
        lintGutter(),
        highlightActiveLineGutter(),
        history(),
        bracketMatching(),
        indentOnInput(),
        indentUnit.of("    "),
        keymap.of([
          // The page runs the rows.
          { key: "Mod-Enter", run: () => true },
          ...[...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab],
        ]),
        EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
      ],
    });
  }

  get element() {
    return this.#view.dom;
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** It can be undone. */
  set text(insert: string) {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true });
  }

  underline(problems: Problem[]) {
    const { state } = this.#view;
    const marks = problems.map((problem) => ({
      ...range(state.doc, problem),
      severity: problem.severity,
      message: [problem.message, ...problem.notes, ...problem.helps].join("\n"),
      source: problem.code,
    }));
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  reveal(problem: Problem) {
    const { from: anchor, to: head } = range(this.#view.state.doc, problem);
    this.#view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    this.#view.focus();
  }
}

/** The compiler counts characters and the editor UTF-16 units, and `#line` may name any place. */
function range(text: Text, { location }: Problem) {
  const offset = (number: number, column: number) => {
    const line = text.line(Math.max(1, Math.min(number, text.lines)));
    return line.from + [...line.text].slice(0, column - 1).join("").length;
  };
  if (location?.file !== FILE) return { from: 0, to: 0 };
  const from = offset(location.line, location.column);
  return { from, to: Math.max(from, offset(location.end_line, location.end_column)) };
}

export class Viewer {
  #language = new Compartment();
  #view: EditorView;

  constructor(label: string) {
    const extensions = [named(label), EditorState.readOnly.of(true), keymap.of(searchKeymap)];
    this.#view = new EditorView({
      extensions: [extensions, EditorView.editable.of(false), this.#language.of([])],
    });
  }

  get element() {
    return this.#view.dom;
  }

  /** Text in the same language replaces only what differs, so that the reader keeps their place. */
  show(text: string, language: Extension) {
    const { state } = this.#view;
    const [old, isSame] = [state.doc.toString(), this.#language.get(state) === language];
    let [start, end] = [0, 0];
    const shorter = isSame ? Math.min(old.length, text.length) : 0;
    while (start < shorter && old[start] === text[start]) start++;
    while (start + end < shorter && old.at(-1 - end) === text.at(-1 - end)) end++;
    this.#view.dispatch({
      changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
      effects: isSame ? [] : [this.#language.reconfigure(language), EditorView.scrollIntoView(0)],
    });
  }
}
