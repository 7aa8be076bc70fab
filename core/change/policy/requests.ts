// In strict mode a token counts only after the user has answered its request with `cabecao approve`.
import type { Brain } from "../../store/brain/brain.ts";
import type { Question } from "../caller.ts";
import type { Token } from "./confirm_tokens.ts";
import { withLedger } from "./ledger.ts";

export interface Request extends Question {
  nonce: string;
  client: string;
  expires: number;
}

export function saveRequest(brain: Brain, { nonce, expires }: Token, client: string, question: Question): void {
  withLedger(brain, (ledger) => {
    ledger.prepare("DELETE FROM requests WHERE expires <= ?").run(brain.now().getTime());
    ledger.prepare("INSERT OR IGNORE INTO requests VALUES (?, ?, ?, ?, NULL)")
      .run(nonce, expires, client, JSON.stringify(question));
  });
}

export function openRequests(brain: Brain): Request[] {
  const query = "SELECT * FROM requests WHERE answer IS NULL AND expires > ? ORDER BY expires";
  const rows = withLedger(brain, (ledger) => ledger.prepare(query).all(brain.now().getTime()));
  return rows.map(({ nonce, client, expires, question }) => {
    const { summary, reasons }: Question = JSON.parse(String(question));
    return { nonce: String(nonce), client: String(client), expires: Number(expires), summary, reasons };
  });
}

export function answerRequest(brain: Brain, nonce: string, answer: "accept" | "decline"): void {
  withLedger(brain, (ledger) => ledger.prepare("UPDATE requests SET answer = ? WHERE nonce = ?").run(answer, nonce));
}

export function answerTo(brain: Brain, { nonce }: Token): "accept" | "decline" | undefined {
  const row = withLedger(brain, (ledger) => ledger.prepare("SELECT answer FROM requests WHERE nonce = ?").get(nonce));
  if (!row?.answer) return undefined;
  return row.answer === "accept" ? "accept" : "decline";
}
