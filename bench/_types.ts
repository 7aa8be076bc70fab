export interface Queries {
  warmUp: string[];
  /** Three words each. */
  short: string[];
  /** Up to ten. */
  long: string[];
}

/** Times in milliseconds. What a program does not have is left out. */
export interface Figures {
  startMs: number;
  firstIndexMs?: number;
  cold?: number[];
  warm: number[];
  long: number[];
  write: number[];
  peakMiB?: number;
}
