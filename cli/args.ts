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
    const value = this.values[name];
    if (Array.isArray(value)) return [...value];
    return typeof value === "string" ? [value] : [];
  }

  text(name: string): string | undefined {
    return this.has(name) ? this.list(name).join(" ") : undefined;
  }

  /** The value of an argument that has `choices`. The parser has refused any other. */
  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name);
    return choices.find((choice) => choice === text);
  }

  number(name: string, { min = 0, max = Infinity }: { min?: number; max?: number } = {}): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = Number(text);
    if (text.trim() !== "" && value >= min && value <= max) return value;
    const range = max === Infinity ? `${min} or more` : `from ${min} to ${max}`;
    throw new Problem("usage", `--${name} takes a number, ${range}.`, "Correct the value.");
  }
}
