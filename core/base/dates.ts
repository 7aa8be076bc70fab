/** A calendar day, as `YYYY-MM-DD`. Days compare as text. */
export type Day = string;

const TOKEN = /\[([^\]]*)\]|YYYY|YY|MMMM?|dddd?|Do|([MDHhmsZ])\2?|S{1,3}|[AaX]/g;

function ordinal(day: number): string {
  return day + (day > 10 && day < 14 ? "th" : ["th", "st", "nd", "rd"][day % 10] ?? "th");
}

function offsetOf(date: Date, separator: string): string {
  const minutes = Math.abs(date.getTimezoneOffset());
  const parts = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0"));
  return (date.getTimezoneOffset() > 0 ? "-" : "+") + parts.join(separator);
}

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
  return format.replace(TOKEN, (token: string, literal?: string) => {
    if (literal !== undefined) return literal;
    if (token === "Do") return ordinal(numbers.D);
    if (token === "X") return String(Math.floor(date.getTime() / 1000));
    if (token[0] === "S") return String(date.getMilliseconds()).padStart(3, "0").slice(0, token.length);
    if (token[0] === "Z") return offsetOf(date, token === "Z" ? ":" : "");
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
