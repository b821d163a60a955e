import { StreamLanguage } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { basicSetup, EditorView } from "codemirror";
import type { Diagnostic } from "unfixed";

export function createEditor(parent: HTMLElement, label: string, onChange: (text: string) => void) {
  let isTyped = true;
  const view = new EditorView({
    parent,
    extensions: [
      basicSetup,
      lintGutter(),
      StreamLanguage.define(shader),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && isTyped && onChange(state.doc.toString())),
    ],
  });

  return {
    setText(text: string) {
      if (text === view.state.doc.toString()) return;
      isTyped = false;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      isTyped = true;
    },

    mark(diagnostics: readonly Diagnostic[]) {
      const { state } = view;
      const marks = diagnostics.map(({ line, column, message }) => {
        const { from: start, text } = state.doc.line(Math.min(line, state.doc.lines));
        const from = start + [...text].slice(0, column - 1).join("").length;
        return { from, to: state.wordAt(from)?.to ?? from, message, severity: "error" as const };
      });
      view.dispatch(setDiagnostics(state, marks));
    },
  };
}
