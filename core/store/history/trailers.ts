/** The `Cabecao-Client` values that stand for the user. No agent can take them. */
export const USER_CLIENTS = ["cli", "manual"];

/** Our trailers, without their prefix and in lower case. Only the last paragraph counts. */
export function readMessage(message: string): { lines: string[]; trailers: Record<string, string[]> } {
  const [subject, ...paragraphs] = message.trim().split(/\r?\n\r?\n/);
  const trailers: Record<string, string[]> = Object.create(null);
  for (const [, name, value] of paragraphs.at(-1)?.matchAll(/^Cabecao-(\w+): *(.+)$/gm) ?? []) {
    (trailers[name.toLowerCase()] ??= []).push(value.trim());
  }
  const ours = "op" in trailers && paragraphs.length > 1;
  return { lines: ours ? paragraphs.slice(0, -1).join("\n").split("\n") : [subject.split("\n")[0]], trailers };
}
