/** Between a file's bytes and the editor's text, such that whatever was not edited is saved exactly as it was. */

import type { ChangeSet, Text } from "@codemirror/state";
import { diffLines } from "diff";

const MARK = "\ufeff";
const LINE_END = /\r\n?|\n/g;

export interface FileText {
  encoding: "utf-8" | "utf-16le" | "utf-16be";
  hasMark: boolean;
  /** With the file's own line ends, which may be mixed. */
  raw: string;
  /** False if some bytes are not valid in the encoding. Saving would then change them. */
  isFaithful: boolean;
}

/** As the loader tells them apart: by the mark, or by the zero in a first character that is ASCII. */
function encodingOf([first, second]: Uint8Array): FileText["encoding"] {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return "utf-16be";
  return "utf-8";
}

export function decode(bytes: Uint8Array): FileText {
  const encoding = encodingOf(bytes);
  const all = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const hasMark = all.startsWith(MARK);
  const file = { encoding, hasMark, raw: hasMark ? all.slice(1) : all, isFaithful: true };
  const again = encode(file);
  file.isFaithful = again.length === bytes.length && again.every((byte, index) => byte === bytes[index]);
  return file;
}

export function encode({ encoding, hasMark, raw }: FileText): Uint8Array<ArrayBuffer> {
  const all = hasMark ? MARK + raw : raw;
  if (encoding === "utf-8") return new TextEncoder().encode(all);
  const units = new DataView(new ArrayBuffer(2 * all.length));
  for (let at = 0; at < all.length; at++) units.setUint16(2 * at, all.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}

/** The text as the editor holds it, with LF line ends. */
export function editorText(raw: string): string {
  return raw.replace(LINE_END, "\n");
}

function usualLineEnd(raw: string): string {
  const ends = raw.match(LINE_END) ?? [];
  const count = (end: string): number => ends.filter((each) => each === end).length;
  return ["\r\n", "\r"].reduce((best, end) => (count(end) > count(best) ? end : best), "\n");
}

/** Makes the editor's `changes`, which led to `result`, in the raw text. New lines end as most of the file's do. */
export function withChanges(file: FileText, changes: ChangeSet, result: Text): FileText {
  const lineEnd = usualLineEnd(file.raw);
  let position = 0;
  let rawPosition = 0;
  const takeUpTo = (target: number): string => {
    const start = rawPosition;
    for (; position < target; position++) rawPosition += file.raw.startsWith("\r\n", rawPosition) ? 2 : 1;
    return file.raw.slice(start, rawPosition);
  };
  let raw = "";
  changes.iterChanges((from, to, _fromAfter, _toAfter, inserted) => {
    raw += takeUpTo(from);
    const removed = takeUpTo(to);
    const wasUndone = editorText(removed) === inserted.toString();
    raw += wasUndone ? removed : inserted.sliceString(0, inserted.length, lineEnd);
  });
  raw += file.raw.slice(rawPosition);
  // In a file with both kinds, an edit can bring a lone CR before a lone LF, and the two would read as one line end.
  if (editorText(raw) !== result.toString()) raw = result.sliceString(0, result.length, lineEnd);
  return { ...file, raw };
}

/** The same for a whole new text with LF line ends. The lines that stay keep their own. */
export function withText(file: FileText, text: string): FileText {
  const lineEnd = usualLineEnd(file.raw);
  const lines = file.raw.match(/[^\r\n]*(\r\n?|\n)|[^\r\n]+/g) ?? [];
  const pieces = diffLines(editorText(file.raw), text).map(({ added, removed, count, value }) => {
    if (added) return value.replaceAll("\n", lineEnd);
    const own = lines.splice(0, count).join("");
    return removed ? "" : own;
  });
  const raw = pieces.join("");
  return { ...file, raw: editorText(raw) === text ? raw : text.replaceAll("\n", lineEnd) };
}

/** What is unusual about the file's form, such as `UTF-16LE · CRLF`; empty for plain UTF-8 with LF. */
export function describeForm({ encoding, hasMark, raw }: FileText): string {
  const parts = [encoding !== "utf-8" && encoding.toUpperCase(), hasMark && "BOM", raw.includes("\r\n") && "CRLF"];
  return parts.filter(Boolean).join(" · ");
}
