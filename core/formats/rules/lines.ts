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
  const breaks = /\r\n?|\n|$/g;
  const nextEnd = (): number => breaks.exec(text)!.index;
  const first = text.startsWith("\ufeff") ? 1 : 0;
  let line: Line = { number: 1, start: first, end: nextEnd(), aboveStart: first };
  return (offset) => {
    while (line.end < text.length && offset >= breaks.lastIndex) {
      line = { number: line.number + 1, start: breaks.lastIndex, end: nextEnd(), aboveStart: line.start };
    }
    return line;
  };
}
