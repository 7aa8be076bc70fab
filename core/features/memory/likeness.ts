import { statementsOf } from "../../formats/notes/statements.ts";
import { terms } from "../../store/index/terms.ts";

/** How a new memory stands to an old one. `extends`: the new text has every statement of the old, and more. */
export type Likeness = "same" | "extends" | "similar" | "different";

const MIN_SIMILAR_OVERLAP = 0.6;
const MAX_COMPARED_LENGTH = 20_000;
const NEGATION =
  /(?<![\p{L}\p{N}])(not|no|never|none|nor|neither|without|cannot|stop(ped)?|avoid|false|wrong|n[aã]o|nunca|jamais|sem|nem|nenhuma?|evite|nicht|kein\p{L}*|nie|pas|sin|не|нет)(?![\p{L}\p{N}])|n['’]t\b|[不没無无别勿]|ない|ません/iu;

/**
 * Whether `whole` makes all the statements of `part` in the same order, with no lead-in such as "Never:" over them.
 * A sentence that only holds another inside it may say something else, or the opposite.
 */
function covers(whole: string[], part: string[]): boolean {
  let matched = 0;
  for (const statement of whole) {
    if (statement === part[matched]) matched++;
    else if (/^#|:$/.test(statement) && NEGATION.test(statement)) return false;
    if (matched === part.length) return matched > 0;
  }
  return false;
}

export function likeness(fresh: string, old: string): Likeness {
  const said = statementsOf(fresh);
  const known = statementsOf(old);
  if (said.join(" ") === known.join(" ") || covers(known, said)) return "same";
  if (covers(said, known)) return "extends";
  // The same statements in another order, or out from under a negation, may mean something else.
  if (said.length > 0 && new Set(said).isSubsetOf(new Set(known))) return "similar";
  const ours = new Set(terms(fresh.slice(0, MAX_COMPARED_LENGTH)));
  const theirs = new Set(terms(old.slice(0, MAX_COMPARED_LENGTH)));
  const overlap = ours.intersection(theirs).size / (ours.union(theirs).size || 1);
  return overlap >= MIN_SIMILAR_OVERLAP ? "similar" : "different";
}
