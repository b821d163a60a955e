// Where both readers mark a missing semicolon.
import { fail } from "../base/error.ts";
import type { Span } from "../base/source.ts";

/** Fails at the end of the code on the line of `last`, if `next`, the token after it, is not on that line. */
export function refuseUnendedLine(last: Span, next: Span): void {
  const { source, offset } = last;
  const [rest] = /[^\n\r]*/.exec(source.text.slice(offset))!;
  if (next.source === source && next.offset < offset + rest.length) return;
  fail({ source, offset: offset + rest.split(/\/[/*]/)[0].trimEnd().length }, 'Expected ";" at the end of this line.');
}
