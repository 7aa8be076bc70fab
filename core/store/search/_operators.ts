// Reads Obsidian's search operators, and leaves pasted text alone.

const MAX_QUERY_LENGTH = 1_000;
const MAX_DEPTH = 8;

export const FIELDS = ["tag", "path", "file", "task-todo", "task-done", "task"] as const;
export type Field = typeof FIELDS[number];

export type Expression =
  | { kind: "text"; text: string; quoted: boolean }
  | { kind: "field"; field: Field; value: string }
  | { kind: "property"; key: string; value?: string; quoted: boolean }
  | { kind: "not"; item: Expression }
  | { kind: "all" | "any"; items: Expression[] };

/** What a group's words are said of: `task:(call OR write)`, `[status:draft OR done]`. */
type Leaf = (text: string, quoted: boolean) => Expression;

/** `file:///x` is an address, and `path: x` a line of a log. Only an operator on tasks may stand bare. */
const FIELD = new RegExp(String.raw`(${FIELDS.join("|")}):(?:(?!//)(?=[^\s:])|(?<=-todo:|-done:)|(?<=task:)$)`, "iy");
/** Not `[[a:b]]`, `[a:b](link)`, `[a::b]` or `[https://x]`. */
const PROPERTY = /\[("[^"]+"|[^\s\d[\]:"^][^[\]:"]*)(?::(?![:/])([^[\]]*(?:\[\[[^[\]]*\]\][^[\]]*)*))?\](?=[\s)]|$)/y;
const QUOTED = /["“]([^"“”]*)["”]/y;
const WORD = /[^\s()]+/y;
const OR = /OR(?=[\s(])/y;
const MINUS = /-(?=[^\s\-)])/y;

function plainText(text: string, quoted: boolean): Expression {
  return { kind: "text", text, quoted };
}

class Parser {
  #at = 0;
  /** The operators read so far. `-word`, `OR` and `[word]` are too common in other text to count. */
  readonly operators: Expression[] = [];

  constructor(private readonly text: string) {}

  /** Words side by side bind more tightly than `OR`, as in Obsidian. */
  alternatives(leaf: Leaf, depth: number): Expression {
    const branches: Expression[][] = [[]];
    while (this.#take(/\s*/y) && this.#at < this.text.length) {
      if (this.#take(/\)/y)) {
        if (depth > 0) break;
      } else if (this.#take(OR)) {
        branches.push([]);
      } else {
        branches[branches.length - 1].push(this.#item(leaf, depth));
      }
    }
    const filled = branches.filter((items) => items.length > 0);
    return joined("any", filled.map((items) => joined("all", items)));
  }

  #item(leaf: Leaf, depth: number): Expression {
    if (this.#take(MINUS)) return { kind: "not", item: this.#item(leaf, depth) };
    const operator = leaf === plainText ? this.#field(depth) ?? this.#property() : undefined;
    return operator ?? this.#value(leaf, depth);
  }

  #value(leaf: Leaf, depth: number): Expression {
    if (this.#take(/\(/y)) return depth < MAX_DEPTH ? this.alternatives(leaf, depth + 1) : joined("all", []);
    const quoted = this.#take(QUOTED);
    return quoted ? leaf(quoted[1], true) : leaf(this.#take(WORD)?.[0] ?? "", false);
  }

  #field(depth: number): Expression | undefined {
    const name = this.#take(FIELD)?.[1].toLowerCase();
    const field = FIELDS.find((known) => known === name);
    if (!field) return undefined;
    const operator = this.#value((value) => ({ kind: "field", field, value }), depth);
    this.operators.push({ kind: "field", field, value: "" });
    return operator;
  }

  #property(): Expression | undefined {
    const match = this.#take(PROPERTY);
    if (!match) return undefined;
    const key = match[1].replaceAll('"', "").trim();
    const values = match[2]?.trim();
    const hasKey: Expression = { kind: "property", key, quoted: false };
    if (values === undefined) return hasKey;
    this.operators.push(hasKey);
    if (values === "") return hasKey;
    const leaf: Leaf = (value, quoted) => ({ kind: "property", key, value, quoted });
    if (/^[<>]|^\[\[.*\]\]$/.test(values)) return leaf(values, false);
    return new Parser(values).alternatives(leaf, 0);
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (match) this.#at = pattern.lastIndex;
    return match ?? undefined;
  }
}

function joined(kind: "all" | "any", items: Expression[]): Expression {
  if (items.length === 1) return items[0];
  return { kind: items.length === 0 ? "all" : kind, items };
}

/**
 * Undefined for a plain query. Text of several lines was pasted, not typed. `[pid:12]` is text too, unless
 * `mayBeProperty` says that the brain has such a property or one much like it.
 */
export function parseOperators(query: string, mayBeProperty: (key: string) => boolean): Expression | undefined {
  const text = query.trim();
  if (!text.includes(":") || text.includes("\n") || text.length > MAX_QUERY_LENGTH) return undefined;
  const parser = new Parser(text);
  const expression = parser.alternatives(plainText, 0);
  const isMeant = (operator: Expression): boolean => operator.kind !== "property" || mayBeProperty(operator.key);
  return parser.operators.some(isMeant) ? expression : undefined;
}

/** The words and operators that a note is asked to have, not those that it must lack. */
export function wantedParts(expression: Expression): Expression[] {
  if (expression.kind === "not") return [];
  return "items" in expression ? expression.items.flatMap(wantedParts) : [expression];
}

/** With every AND and every group written out. */
export function spelledOut(expression: Expression, isNested: boolean = false): string {
  const quote = (text: string, always: boolean): string => always || /^$|\s/.test(text) ? `"${text}"` : text;
  switch (expression.kind) {
    case "text":
      return quote(expression.text, expression.quoted);
    case "field":
      return `${expression.field}:${quote(expression.value, false)}`;
    case "property": {
      const { key, value, quoted } = expression;
      return value === undefined ? `[${key}]` : `[${key}:${quote(value, quoted)}]`;
    }
    case "not":
      return `NOT ${spelledOut(expression.item, true)}`;
    default: {
      const text = expression.items.map((item) => spelledOut(item, true))
        .join(expression.kind === "all" ? " AND " : " OR ");
      return isNested ? `(${text})` : text;
    }
  }
}
