// A text editor that marks faults at their lines.
import { StreamLanguage, type StreamParser } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { basicSetup, EditorView } from "codemirror";

/** Lines and columns count from 1, and columns count characters. */
export interface Mark {
  line: number;
  column: number;
  message: string;
}

export function createEditor(
  parent: HTMLElement,
  label: string,
  language: StreamParser<unknown>,
  onType: (text: string) => void,
) {
  let isTyped = true;
  let isFirstText = true;
  const view = new EditorView({
    parent,
    extensions: [
      basicSetup,
      lintGutter(),
      EditorView.lineWrapping,
      StreamLanguage.define(language),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && isTyped && onType(state.doc.toString())),
    ],
  });

  return {
    /** Undo takes back each text in a step of its own, but not the first, before which there was nothing. */
    setText(text: string) {
      const [insert, annotations] = [view.state.toText(text), Transaction.addToHistory.of(!isFirstText)];
      isFirstText = false;
      if (insert.eq(view.state.doc)) return;
      isTyped = false;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations, userEvent: "set" });
      isTyped = true;
    },

    mark(marks: readonly Mark[]) {
      const { state } = view;
      const diagnostics = marks.map(({ line, column, message }) => {
        const { from: start, text } = state.doc.line(Math.max(1, Math.min(line, state.doc.lines)));
        const from = start + [...text].slice(0, column - 1).join("").length;
        return { from, to: state.wordAt(from)?.to ?? from, message, severity: "error" as const };
      });
      view.dispatch(setDiagnostics(state, diagnostics));
    },
  };
}
