import { terms } from "../../store/search/mod.ts";

/** How a new memory stands to an old one. `extends`: the new text says all that the old does, and more. */
export type Likeness = "same" | "extends" | "similar" | "different";

const SIMILAR = 0.6;
const NEGATION =
  /(?<![\p{L}\p{N}])(not|no|never|none|nor|neither|without|cannot|stop(ped)?|avoid|false|wrong|n[aã]o|nunca|jamais|sem|nem|nenhuma?|evite|nicht|kein\p{L}*|nie|pas|sin|не|нет)(?![\p{L}\p{N}])|n['’]t\b|[不没無无别勿]|ない|ません/gu;

/** Sentences and lines, with case, spacing and closing punctuation evened out. Signs and symbols stay. */
function statementsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().split(/\n|(?<=[.!;])\s|(?<=。)/)
    .map((statement) => statement.trim().replace(/^[-*+] /, "").replace(/[.!;。]$/, "").replace(/\s+/g, " "))
    .filter((statement) => statement !== "");
}

const negationsIn = (text: string): number => text.match(NEGATION)?.length ?? 0;

/** Whether `long` says `short` and goes on, with no word run into it and no negation added. */
function continues(long: string, short: string): boolean {
  const at = long.indexOf(short);
  if (at === -1 || negationsIn(long) !== negationsIn(short)) return false;
  const [before, after] = [long.slice(Math.max(0, at - 1), at), long.slice(at + short.length, at + short.length + 2)];
  return /^[ ("“]?$/.test(before) && /^($|[ )"”]|[,:.](?!\d))/.test(after);
}

/** Whether `known` says all of `said` in the same order, with no lead-in such as "Never:" over it. */
function covers(known: string[], said: string[]): boolean {
  let matched = 0;
  for (const statement of known) {
    if (statement === said[matched]) matched++;
    else if (/^#|:$/.test(statement) && negationsIn(statement) > 0) return false;
    if (matched === said.length) return matched > 0;
  }
  return false;
}

export function likeness(fresh: string, old: string): Likeness {
  const [said, known] = [fresh, old].map(statementsOf);
  if (said.join(" ") === known.join(" ")) return "same";
  if (covers(known, said)) return "same";
  const [saidSet, knownSet] = [new Set(said), new Set(known)];
  // The same statements in another order, or out from under a negation, may mean something else.
  if (said.length > 0 && saidSet.isSubsetOf(knownSet)) return "similar";
  const missing = known.filter((statement) => !saidSet.has(statement));
  const kept = (statement: string): boolean => said.some((longer) => continues(longer, statement));
  if (known.length > 0 && missing.length <= 20 && missing.every(kept)) return "extends";
  const [ours, theirs] = [fresh, old].map((text) => new Set(terms(text.slice(0, 20_000))));
  return ours.intersection(theirs).size / (ours.union(theirs).size || 1) >= SIMILAR ? "similar" : "different";
}
