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
} as const;
type Family = keyof typeof FAMILIES;

/** Values are words of our own, from fixed lists. Nothing that a client sent may be one. */
type Labels = Record<string, string | number>;

export class Metrics {
  readonly #series = new Map(Object.keys(FAMILIES).map((family) => [family, new Map<string, number>()]));

  count(family: Family, labels: Labels): void {
    this.#add(family, "", labels, 1);
  }

  time(family: Family, labels: Labels, ms: number): void {
    for (const limit of BUCKET_SECONDS) {
      this.#add(family, "_bucket", { ...labels, le: limit === Infinity ? "+Inf" : limit }, ms / 1000 <= limit ? 1 : 0);
    }
    this.#add(family, "_sum", labels, ms / 1000);
    this.#add(family, "_count", labels, 1);
  }

  set(family: Family, value: number): void {
    this.#series.get(family)!.set("", value);
  }

  render(): string {
    return Object.entries(FAMILIES).flatMap(([family, [type, help]]) => [
      `# HELP cabecao_${family} ${help}\n`,
      `# TYPE cabecao_${family} ${type}\n`,
      ...[...this.#series.get(family)!].map(([series, value]) => `cabecao_${family}${series} ${value}\n`),
    ]).join("");
  }

  #add(family: Family, suffix: string, labels: Labels, amount: number): void {
    const values = this.#series.get(family)!;
    const series = `${suffix}{${Object.entries(labels).map(([name, value]) => `${name}="${value}"`).join(",")}}`;
    values.set(series, (values.get(series) ?? 0) + amount);
  }
}
