/** A named piece of shader text. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

/** A location is one offset; its line and column are worked out only when something is reported. */
export interface Span {
  readonly source: Source;
  readonly offset: number;
}

export interface Position {
  readonly line: number;
  readonly column: number;
  readonly sourceLine: string;
}

/** Lines end at LF, CRLF or CR. Columns count characters from 1, and a byte order mark takes none. */
export function locate({ source: { text }, offset }: Span): Position {
  let line = 1;
  let start = text.startsWith("\uFEFF") ? 1 : 0;
  for (let i = start; i < offset; i++) {
    if (text[i] === "\n" || (text[i] === "\r" && text[i + 1] !== "\n")) {
      line++;
      start = i + 1;
    }
  }
  let end = start;
  while (end < text.length && text[end] !== "\n" && text[end] !== "\r") end++;
  return { line, column: [...text.slice(start, offset)].length + 1, sourceLine: text.slice(start, end) };
}
