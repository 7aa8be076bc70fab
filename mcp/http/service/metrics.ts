// Prometheus's text format. prom-client needs Node's modules, which the bundle leaves out.
const BUCKET_SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, Infinity];

const FAMILIES = {
  http_requests_total: ["counter", "HTTP requests, by route and status."],
  http_request_duration_seconds: ["histogram", "Time until a reply begins, by route."],
  tool_calls_total: ["counter", "Tool calls, by tool and outcome."],
  tool_call_duration_seconds: ["histogram", "Time that tool calls take, by tool."],
  logins_total: ["counter", "Logins, by outcome."],
  pushes_total: ["counter", "Syncs after a write, by outcome."],
  sessions: ["gauge", "Open MCP sessions."],
  sign_ins: ["gauge", "Sign-ins in force."],
  brain_notes: ["gauge", "Notes, by brain."],
  brain_words: ["gauge", "Words in the notes' text, by brain."],
  brain_bytes: ["gauge", "Size of the notes, by brain."],
  brain_broken_links: ["gauge", "Links that lead to no file, by brain."],
  brain_orphans: ["gauge", "Notes with no link to or from another, by brain."],
  brain_open_tasks: ["gauge", "Tasks that are not done, by brain."],
} as const;
type Family = keyof typeof FAMILIES;

/** Values are words of our own, from fixed lists or the server's file. Nothing that a client sent may be one. */
type Labels = Record<string, string | number>;

function formatLabels(labels: Labels): string {
  const escape = (value: string): string => value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
  const pairs = Object.entries(labels).map(([name, value]) => `${name}="${escape(String(value))}"`);
  return `{${pairs.join(",")}}`;
}

export class Metrics {
  /** For each family, the value of each series, by its suffix and labels. */
  readonly #series = new Map<string, Map<string, number>>();

  count(family: Family, labels: Labels): void {
    this.#add(family, "", labels, 1);
  }

  time(family: Family, labels: Labels, ms: number): void {
    const seconds = ms / 1000;
    for (const limit of BUCKET_SECONDS) {
      const le = limit === Infinity ? "+Inf" : limit;
      this.#add(family, "_bucket", { ...labels, le }, seconds <= limit ? 1 : 0);
    }
    this.#add(family, "_sum", labels, seconds);
    this.#add(family, "_count", labels, 1);
  }

  /** With no value, the series is left out. */
  set(family: Family, value: number | undefined, labels?: Labels): void {
    const series = labels ? formatLabels(labels) : "";
    if (value === undefined) this.#seriesOf(family).delete(series);
    else this.#seriesOf(family).set(series, value);
  }

  render(): string {
    const lines: string[] = [];
    for (const [family, [type, help]] of Object.entries(FAMILIES)) {
      lines.push(`# HELP cabecao_${family} ${help}`, `# TYPE cabecao_${family} ${type}`);
      for (const [series, value] of this.#seriesOf(family)) lines.push(`cabecao_${family}${series} ${value}`);
    }
    return lines.join("\n") + "\n";
  }

  #seriesOf(family: string): Map<string, number> {
    return this.#series.getOrInsertComputed(family, () => new Map());
  }

  #add(family: Family, suffix: string, labels: Labels, amount: number): void {
    const series = suffix + formatLabels(labels);
    const values = this.#seriesOf(family);
    values.set(series, (values.get(series) ?? 0) + amount);
  }
}
