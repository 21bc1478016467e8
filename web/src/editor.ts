// CodeMirror, with each verdict and fault marked at its place.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Mark } from "./protocol";

const SEVERITIES: Record<Mark["kind"], Diagnostic["severity"] | undefined> = {
  error: "error",
  refuted: "error",
  invalid: "warning",
  undecided: "warning",
  warning: "warning",
  verified: "hint",
  unchecked: undefined,
};

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  /** Each file keeps its cursor and its undo history. */
  readonly #states = new Map<string, EditorState>();

  constructor(parent: HTMLElement, edited: () => void) {
    this.#extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      StreamLanguage.define(toml),
      syntaxHighlighting(classHighlighter),
      // Mod-Enter is the page's.
      keymap.of([
        ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Audit file" }),
      EditorView.updateListener.of((update) => update.docChanged && edited()),
    ];
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Puts the file `from` aside, and shows the file `to`. */
  show(from: string, to: string, text: string): void {
    this.#states.set(from, this.#view.state);
    const kept = this.#states.get(to);
    const isCurrent = text !== "" && kept?.doc.toString() === text;
    this.#view.setState(kept && isCurrent ? kept : EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.dispatch({ scrollIntoView: true });
  }

  mark(marks: Mark[]): void {
    const diagnostics = marks.flatMap(({ from, to, kind, message, hint }): Diagnostic[] => {
      const severity = SEVERITIES[kind];
      const text = [message ? `${kind}: ${message}` : kind, hint].filter(Boolean).join("\n");
      return severity ? [{ from, to, severity, message: text }] : [];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  select({ from, to }: Mark): void {
    const within = (place: number): number => Math.min(place, this.#view.state.doc.length);
    const effects = EditorView.scrollIntoView(within(from), { y: "center" });
    this.#view.dispatch({ selection: { anchor: within(from), head: within(to) }, effects });
    this.#view.focus();
  }
}
