import { Problem } from "../core/base/problem.ts";

export type ArgValues = Record<string, string | string[] | boolean | undefined>;

/** A command's arguments and options, by their declared names. */
export class Args {
  constructor(readonly values: ArgValues) {}

  has(name: string): boolean {
    return this.values[name] !== undefined;
  }

  flag(name: string): boolean {
    return this.values[name] === true;
  }

  list(name: string): string[] {
    return [this.values[name]].flat().filter((value) => typeof value === "string");
  }

  text(name: string): string | undefined {
    return this.has(name) ? this.list(name).join(" ") : undefined;
  }

  number(name: string, { min = 0, max = Infinity }: { min?: number; max?: number } = {}): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (text.trim() !== "" && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Infinity ? `${min} or more` : `from ${min} to ${max}`;
    throw new Problem("usage", `--${name} takes a number, ${range}.`, "Correct the value.");
  }
}
