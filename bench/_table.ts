// Prints results as Markdown tables.
import { median, percentile } from "./_measure.ts";
import type { Figures } from "./_types.ts";

export function duration(ms: number | undefined): string {
  if (ms === undefined) return "";
  if (ms >= 1_000) return `${(ms / 1_000).toFixed(1)} s`;
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function printTable(title: string, [header, ...rows]: string[][]): void {
  const widths = header.map((_, column) => Math.max(3, ...[header, ...rows].map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  const rule = widths.map((width) => "-".repeat(width));
  console.log(`\n## ${title}\n`);
  console.log([header, rule, ...rows].map(line).join("\n"));
}

export const RATIO_HEADER = ["", "cabecao", "Beside", "Ratio", "Goal", "Met"];

function verdict(isMet: boolean): string {
  return isMet ? "yes" : "NO";
}

export function ratioRow(name: string, ours: number, other: string, theirs: number, goal?: number): string[] {
  const ratio = ours / theirs;
  const goalCells = goal === undefined ? ["", ""] : [`≤ ${goal}`, verdict(ratio <= goal)];
  return [name, duration(ours), `${other}: ${duration(theirs)}`, ratio.toFixed(2), ...goalCells];
}

export function memoryRow(mib: number | undefined, goal: number): string[] {
  const shown = mib === undefined ? "not measured" : `${mib.toFixed(0)} MiB`;
  const met = mib === undefined ? "" : verdict(mib < goal);
  return ["Peak memory of the server", shown, "", "", `< ${goal} MiB`, met];
}

/** Every program's own figures, side by side. */
export function printFigures(title: string, programs: Record<string, Figures>): void {
  const rows: [string, (figures: Figures) => string][] = [
    ["Start to `tools/list`", ({ startMs }) => duration(startMs)],
    ["First index", ({ firstIndexMs }) => duration(firstIndexMs)],
    ["Cold CLI search", ({ cold }) => duration(cold && median(cold))],
    ["Warm search, median", ({ warm }) => duration(median(warm))],
    ["Warm search, p95", ({ warm }) => duration(percentile(warm, 0.95))],
    ["Searches timed", ({ warm }) => String(warm.length)],
    ["Long query, median", ({ long }) => duration(median(long))],
    ["Write (only cabecao commits)", ({ write }) => duration(median(write))],
    ["Peak memory", ({ peakMiB }) => peakMiB === undefined ? "" : `${peakMiB.toFixed(0)} MiB`],
  ];
  printTable(title, [
    ["", ...Object.keys(programs)],
    ...rows.map(([name, cell]) => [name, ...Object.values(programs).map(cell)]),
  ]);
}
