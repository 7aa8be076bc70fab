/** The `Cabecao-Client` values that stand for the user. No agent can take them. */
export const USER_CLIENTS = ["cli", "manual"];

/** Our trailers, without their prefix and in lower case. Only the last paragraph counts. */
export function readMessage(message: string): { lines: string[]; trailers: Record<string, string[]> } {
  const [subject, ...paragraphs] = message.trim().split(/\r?\n\r?\n/);
  const trailers: Record<string, string[]> = Object.create(null);
  const lastParagraph = paragraphs.at(-1) ?? "";
  for (const [, name, value] of lastParagraph.matchAll(/^Cabecao-(\w+): *(.+)$/gm)) {
    const key = name.toLowerCase();
    trailers[key] ??= [];
    trailers[key].push(value.trim());
  }
  const isOurs = "op" in trailers && paragraphs.length > 1;
  if (!isOurs) return { lines: [subject.split("\n")[0]], trailers };
  const body = paragraphs.slice(0, -1).join("\n");
  return { lines: body.split("\n"), trailers };
}
