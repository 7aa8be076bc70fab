/** Joins the lines of a report. A line that applies only sometimes is written as `condition && line`. */
export function joinLines(lines: (string | false | undefined)[]): string {
  return lines.filter((line) => typeof line === "string").join("\n");
}
