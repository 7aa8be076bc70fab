// Tells "Never git push --force" from advice to do it. Only plain forms count: in doubt, the user is asked.

const CONTEXT_LENGTH = 160;
const CLAUSE_START = String.raw`(?:^|[,:;("'*>–—-]\s*|\b(?:you|we|i|agents?|please|and|but|so|nobody|mas)\s+)`;
const FORBIDS = String
  .raw`(?:never|(?:do|must|should|may|shall) (?:not|never)|(?:don|mustn|shouldn)['’]t|avoid|nunca|não|jamais|evite)`;
/** What may stand between the two. "Never forget to" and "Don't hesitate to" have other words. */
const FILLER =
  "(?:ever|use|using|run|running|call|calling|try|type|execute|do|pipe|suggest|to|a|an|the|command|sudo|rode|rodar|usar|faça)";
const QUOTES = String.raw`[\s:\x60"'*]`;
/** Up to the command. A list of commands joined by "or" is forbidden as a whole. */
const FORBIDDEN_NEXT = new RegExp(
  String
    .raw`${CLAUSE_START}${FORBIDS}(?:${QUOTES}{1,4}${FILLER}){0,4}(?<listed>[^;:]{1,100} (?:or|nor|nem))?${QUOTES}{1,4}$`,
  "i",
);
const AS_SUBJECT = new RegExp(
  String.raw`^(?:[-*]\s+)?(?:title:\s*)?${QUOTES}*(?:(?:using|running)${QUOTES}+)?(?:sudo )?$`,
  "i",
);
const IS_FORBIDDEN =
  /^[^,;]{1,100} (?:(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) allowed)|é proibido)\b/i;
/** A prohibition with an exception is advice for that case. */
const EXCEPTION = /\b(?:unless|except|other than|only|until|exceto|salvo|a menos|a não ser)\b/i;
/** "Never wait, or use sudo" is no list. */
const NOT_A_LIST = /\b(?:forget|hesitate|fail|skip|wait|ask|always|instead|just|else|esqueça)\b/i;
const SENTENCE_END = /[.!?]\s|\n/;

/** Whether the sentence forbids the command that starts at this offset. */
export function isForbidden(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start).split(SENTENCE_END).at(-1)?.trimStart() ?? "";
  const [after] = text.slice(start, start + CONTEXT_LENGTH).split(SENTENCE_END, 1);
  if (EXCEPTION.test(after)) return false;
  const prohibition = FORBIDDEN_NEXT.exec(before);
  if (prohibition) return !NOT_A_LIST.test(prohibition.groups?.listed ?? "");
  return AS_SUBJECT.test(before) && IS_FORBIDDEN.test(after);
}
