// Turns what a terminal sends into keys and pastes.
// Not every terminal brackets a paste, so a character counts as a key only when no other comes close to it in time.
import type { ScreenEvent } from "../../door.ts";

/** A person's keys are further apart than this, and a paste's characters are closer. */
const KEY_GAP_MS = 30;
/** A paste may come in pieces, as over a network. It is over after this long a silence. */
const PASTE_GAP_MS = 300;
/** The longest wait for the rest of a bracketed paste. */
const BRACKET_GAP_MS = 3_000;
/** How long a key may be held before it starts to repeat. */
const REPEAT_DELAY_MS = 700;
const MAX_PASTE_LENGTH = 1_000;

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
/** An escape sequence, or one character. */
const TOKEN = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|[^]/gu;
const UNFINISHED_SEQUENCE = /\x1b(\[[0-?]*|O)?$/;

const NAMES: Record<string, string> = {
  "\r": "enter",
  "\n": "enter",
  "\x1b": "escape",
  "\x7f": "backspace",
  "\b": "backspace",
  "\x03": "interrupt",
  "\x04": "interrupt",
  "[A": "up",
  "[B": "down",
  "[C": "right",
  "[D": "left",
  "[H": "home",
  "[1~": "home",
  "[F": "end",
  "[4~": "end",
  "[5~": "pageup",
  "[6~": "pagedown",
};
/** Keys that people hold down, which then repeat as fast as a paste. None of them decides anything. */
const HELD_KEYS = ["j", "k", "\x7f", "\b"];

/** Calls back after a time, and gives a function that calls that off. */
export type Schedule = (callback: () => void, ms: number) => () => void;

function afterTimeout(callback: () => void, ms: number): () => void {
  const timer = setTimeout(callback, ms);
  return () => clearTimeout(timer);
}

export class KeyReader {
  /** The start of an escape sequence whose end has yet to come. */
  #unfinished = "";
  /** The characters since the last silence. */
  #burst: string[] = [];
  #state: "typing" | "pasting" | "bracketed" = "typing";
  #held?: string;
  /** A held key has just repeated, so another character now is no key of its own. */
  #followsRepeat = false;
  #cancelSilence?: () => void;
  #cancelHold?: () => void;

  constructor(
    private readonly emit: (event: ScreenEvent) => void,
    private readonly schedule: Schedule = afterTimeout,
  ) {}

  feed(chunk: string): void {
    this.#cancelSilence?.();
    const text = this.#unfinished + chunk;
    this.#unfinished = text.match(UNFINISHED_SEQUENCE)?.[0] ?? "";
    const tokens = text.slice(0, text.length - this.#unfinished.length).match(TOKEN) ?? [];
    const isRepeat = this.#burst.length === 0 && this.#state === "typing" &&
      tokens.every((token) => token === this.#held);
    if (isRepeat) tokens.forEach((token) => this.#press(token));
    else tokens.forEach((token) => this.#take(token));
    this.#followsRepeat = isRepeat && tokens.length > 0;
    const gaps = { typing: KEY_GAP_MS, pasting: PASTE_GAP_MS, bracketed: BRACKET_GAP_MS };
    this.#cancelSilence = this.schedule(() => this.#onSilence(), gaps[this.#state]);
  }

  stop(): void {
    this.#cancelSilence?.();
    this.#cancelHold?.();
  }

  #take(token: string): void {
    const isSequence = token.length > 1 && token.startsWith("\x1b");
    if (token === PASTE_START) this.#state = "bracketed";
    // Pasted text may itself hold the closing bracket, so what follows that closely is still part of the paste.
    else if (token === PASTE_END) this.#state = "pasting";
    else if (NAMES[token] === "interrupt" && this.#state !== "bracketed") this.#press(token);
    else if (!isSequence) this.#addToBurst(token);
    else if (this.#state === "typing" && this.#burst.length === 0) this.#press(token);
    else if (this.#state === "typing") this.#state = "pasting";
  }

  #addToBurst(character: string): void {
    if (this.#burst.length < MAX_PASTE_LENGTH) this.#burst.push(character);
    if (this.#state === "typing" && (this.#burst.length > 1 || this.#followsRepeat)) this.#state = "pasting";
  }

  #onSilence(): void {
    this.#followsRepeat = false;
    if (this.#unfinished === "\x1b") this.#addToBurst("\x1b");
    if (this.#state !== "typing") this.emit({ kind: "paste", text: this.#burst.join("") });
    else if (this.#burst.length === 1) this.#press(this.#burst[0]);
    this.#unfinished = "";
    this.#burst = [];
    this.#state = "typing";
  }

  #press(token: string): void {
    this.#cancelHold?.();
    this.#held = HELD_KEYS.includes(token) ? token : undefined;
    this.#cancelHold = this.schedule(() => this.#held = undefined, REPEAT_DELAY_MS);
    const name = NAMES[token.replace(/^\x1b[[O]/, "[")];
    if (name || !/\p{Cc}/u.test(token)) this.emit({ kind: "key", key: name ?? token });
  }
}
