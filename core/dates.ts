import type { Day } from "./notes/types.ts";

/** Local time in Moment's notation, which Obsidian users know: `YYYY-MM-DD HH:mm:ss`, with `[literal text]`. */
export function formatDate(date: Date, format: string): string {
  const hour = date.getHours();
  const numbers: Record<string, number> = {
    M: date.getMonth() + 1,
    D: date.getDate(),
    H: hour,
    h: hour % 12 || 12,
    m: date.getMinutes(),
    s: date.getSeconds(),
  };
  const name = (options: Intl.DateTimeFormatOptions): string => date.toLocaleString("en", options);
  return format.replace(/\[([^\]]*)\]|YYYY|YY|MMMM?|dddd?|([MDHhms])\2?|[Aa]/g, (token: string, literal?: string) => {
    if (literal !== undefined) return literal;
    if (token[0] === "Y") return String(date.getFullYear()).slice(-token.length);
    if (token.length > 2) {
      return name({ [token[0] === "M" ? "month" : "weekday"]: token.length > 3 ? "long" : "short" });
    }
    if (token[0] in numbers) return String(numbers[token[0]]).padStart(token.length, "0");
    const half = hour < 12 ? "am" : "pm";
    return token === "A" ? half.toUpperCase() : half;
  });
}

export function addDays(day: Day, days: number): Day {
  return new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);
}
