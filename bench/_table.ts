// Prints results as Markdown tables.
import { median, percentile } from "./_measure.ts";
import type { Figures } from "./_types.ts";

export function duration(ms: number | undefined): string {
  if (ms === undefined) return "";
  return ms >= 1_000 ? `${(ms / 1_000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function printTable(title: string, [header, ...rows]: string[][]): void {
  const widths = header.map((_, column) => Math.max(3, ...[header, ...rows].map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  console.log(
    [`\n## ${title}\n`, line(header), line(widths.map((width) => "-".repeat(width))), ...rows.map(line)].join("\n"),
  );
}

export const RATIO_HEADER = ["", "cabecao", "Beside", "Ratio", "Goal", "Met"];

export function ratioRow(name: string, ours: number, other: string, theirs: number, goal?: number): string[] {
  const verdict = goal === undefined ? ["", ""] : [`≤ ${goal}`, ours / theirs <= goal ? "yes" : "NO"];
  return [name, duration(ours), `${other}: ${duration(theirs)}`, (ours / theirs).toFixed(2), ...verdict];
}

export function memoryRow(mib: number | undefined, goal: number): string[] {
  const [shown, met] = mib === undefined ? ["not measured", ""] : [`${mib.toFixed(0)} MiB`, mib < goal ? "yes" : "NO"];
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
