// Scans a file that arrives in pieces, so that memory does not grow with its size.
import { lineFinder } from "../rules/lines.ts";
import type { SecretFind } from "./_scanner.ts";

/** Windows shells write UTF-16, in which a key would otherwise pass unseen. */
const ENCODING_BY_BOM: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };
const WINDOW_BYTES = 4 * 1024 * 1024;
const WINDOW_OVERLAP = 16 * 1024;

type TextScan = (text: string) => SecretFind[];

function decoderFor(bytes: Uint8Array): TextDecoder {
  return new TextDecoder(ENCODING_BY_BOM[bytes.subarray(0, 2).toHex()]);
}

/** Windows overlap, so a secret on a border is seen whole. */
export class WindowedScan {
  readonly #finds: SecretFind[] = [];
  #reader?: { decoder: TextDecoder; scan: TextScan };
  #pending: Uint8Array[] = [];
  #pendingBytes = 0;
  #text = "";
  /** Where `#text` starts in the whole file. */
  #origin = { offset: 0, line: 1, column: 1 };

  /** `scanFor` chooses how to scan by the file's first window. `onFind` is told of each find, and its place in `text`. */
  constructor(
    private readonly scanFor: (start: Uint8Array) => TextScan,
    private readonly onFind: (find: SecretFind, text: string, inText: SecretFind) => void,
  ) {}

  /** The caller must not reuse `bytes`. */
  write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += WINDOW_BYTES) {
      if (this.#pendingBytes >= WINDOW_BYTES) this.#scanWindow(true);
      const piece = bytes.subarray(at, at + WINDOW_BYTES);
      this.#pending.push(piece);
      this.#pendingBytes += piece.length;
    }
  }

  end(): SecretFind[] {
    this.#scanWindow(false);
    return this.#finds;
  }

  #takePending(): Uint8Array {
    const pieces = this.#pending;
    const bytes = pieces.length === 1 ? pieces[0] : new Uint8Array(this.#pendingBytes);
    this.#pending = [];
    this.#pendingBytes = 0;
    if (pieces.length === 1) return bytes;
    let filled = 0;
    for (const piece of pieces) {
      bytes.set(piece, filled);
      filled += piece.length;
    }
    return bytes;
  }

  #positionInFile(line: number, column: number): { line: number; column: number } {
    const origin = this.#origin;
    return { line: origin.line + line - 1, column: line === 1 ? origin.column + column - 1 : column };
  }

  #scanWindow(hasMore: boolean): void {
    const bytes = this.#takePending();
    const isFirst = this.#reader === undefined;
    this.#reader ??= {
      decoder: decoderFor(bytes),
      scan: this.scanFor(bytes),
    };
    const text = this.#text + this.#reader.decoder.decode(bytes, { stream: hasMore });
    const { offset } = this.#origin;
    // A find that starts in the margins is reported by the neighbouring window.
    const from = isFirst ? 0 : WINDOW_OVERLAP;
    const to = hasMore ? text.length - WINDOW_OVERLAP : text.length;
    for (const inText of this.#reader.scan(text)) {
      const { rule, line, column, start, end } = inText;
      if (start < from || start >= to) continue;
      const find = { rule, ...this.#positionInFile(line, column), start: offset + start, end: offset + end };
      this.#finds.push(find);
      this.onFind(find, text, inText);
    }
    if (!hasMore) return;
    const cut = to - WINDOW_OVERLAP;
    const line = lineFinder(text)(cut);
    this.#origin = { offset: offset + cut, ...this.#positionInFile(line.number, cut - line.start + 1) };
    this.#text = text.slice(cut);
  }
}
