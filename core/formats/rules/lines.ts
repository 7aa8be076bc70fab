export interface Line {
  /** From 1. */
  number: number;
  start: number;
  /** Where its line break, or the text, ends it. */
  end: number;
  /** Where the line above starts. On the first line, the same as `start`. */
  aboveStart: number;
}

/** Gives the line that holds an offset. Offsets must not decrease, so that any number of them costs one pass. */
export function lineFinder(text: string): (offset: number) => Line {
  const lineBreak = /\r\n?|\n|$/g;
  // Always matches, since the end of the text counts as a break.
  const findNextEnd = (): number => lineBreak.exec(text)!.index;
  const firstStart = text.startsWith("\ufeff") ? 1 : 0;
  let line: Line = { number: 1, start: firstStart, end: findNextEnd(), aboveStart: firstStart };
  return (offset) => {
    while (line.end < text.length && offset >= lineBreak.lastIndex) {
      const start = lineBreak.lastIndex;
      line = { number: line.number + 1, start, end: findNextEnd(), aboveStart: line.start };
    }
    return line;
  };
}
