// In strict mode a token counts only after the user has answered its request with `cabecao approve`.
import type { Brain } from "../../store/brain/brain.ts";
import type { Question } from "../caller.ts";
import { withLedger } from "./ledger.ts";
import type { Token } from "./tokens.ts";

export interface Request extends Question {
  nonce: string;
  client: string;
  expires: number;
}

export function fileRequest(brain: Brain, { nonce, expires }: Token, client: string, question: Question): void {
  withLedger(brain, (ledger) => {
    ledger.prepare("DELETE FROM requests WHERE expires <= ?").run(brain.now().getTime());
    ledger.prepare("INSERT OR IGNORE INTO requests VALUES (?, ?, ?, ?, NULL)")
      .run(nonce, expires, client, JSON.stringify(question));
  });
}

export function openRequests(brain: Brain): Request[] {
  return withLedger(
    brain,
    (ledger) =>
      ledger.prepare("SELECT * FROM requests WHERE answer IS NULL AND expires > ? ORDER BY expires")
        .all(brain.now().getTime()),
  ).map(({ nonce, client, expires, question }) => ({ nonce, client, expires, ...JSON.parse(String(question)) }));
}

export function answerRequest(brain: Brain, nonce: string, answer: "accept" | "decline"): void {
  withLedger(brain, (ledger) => ledger.prepare("UPDATE requests SET answer = ? WHERE nonce = ?").run(answer, nonce));
}

export function answerTo(brain: Brain, { nonce }: Token): "accept" | "decline" | undefined {
  const row = withLedger(brain, (ledger) => ledger.prepare("SELECT answer FROM requests WHERE nonce = ?").get(nonce));
  return (row?.answer ?? undefined) as "accept" | "decline" | undefined;
}
