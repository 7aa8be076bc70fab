import { encode } from "../core/base/files.ts";
import { fillPlaceholders } from "../core/formats/rules/examples.ts";

const SEED_STEP = 104_729;

/** Made-up secrets in their issuers' formats, as they would turn up in notes. The same on every run. */
export function plantedSecrets(): Record<string, string> {
  let seed = 7;
  function random(length: number, alphabet = "mixed"): string {
    seed += SEED_STEP;
    return fillPlaceholders(`{{random:${length}:${alphabet}}}`, seed);
  }
  const github = (): string => `ghp_${random(36)}`;
  const jwtPart = (value: object): string =>
    encode(JSON.stringify(value)).toBase64({ alphabet: "base64url", omitPadding: true });
  const fence = (word: string): string => `-----${word} RSA PRIVATE KEY-----`;
  const keyLines = [`MIIE${random(60)}`, ...Array.from({ length: 4 }, () => random(64))];
  return {
    "private-key": [fence("BEGIN"), ...keyLines, fence("END")].join("\n"),
    "aws-key-id": `The uploader uses AKIA${random(16, "base32")} for now.`,
    "aws-secret": `aws_secret_access_key = ${random(40)}`,
    "github": `Releases go out with ${github()} until March.`,
    "github-fine-grained": `Use github_pat_${random(22)}_${random(59)} for the mirror.`,
    "gitlab": `Runner: glpat-${random(20)}`,
    "slack": `Bot: xoxb-${random(12, "digits")}-${random(12, "digits")}-${random(24)}`,
    "slack-webhook": `https://hooks.slack.com/services/T${random(10, "upper")}/B${random(10, "upper")}/${random(24)}`,
    "stripe": `Billing runs on sk_live_${random(24)} today.`,
    "google": `Maps: AIza${random(35)}`,
    "anthropic": `Paste sk-ant-api03-${random(93)}AA there.`,
    "openai": `Paste sk-${random(20)}T3BlbkFJ${random(20)} there.`,
    "npm": `Publish with npm_${random(36)} only.`,
    "pypi": `Upload with pypi-AgEIcHlwaS5vcmc${random(70)} only.`,
    "sendgrid": `Mail: SG.${random(22)}.${random(43)}`,
    "shopify": `Shop: shpat_${random(32, "hex")}`,
    "linear": `Tracker: lin_api_${random(40)}`,
    "digitalocean": `Droplets: dop_v1_${random(64, "hex")}`,
    "jwt": `Session ${jwtPart({ alg: "HS256", typ: "JWT" })}.${jwtPart({ sub: random(12), exp: 19e8 })}.${random(43)}`,
    "database-url": `postgres://shop:${random(16)}@db.internal:5432/stock`,
    "assignment": `api_key = "${random(32)}"`,
    "bearer-header": `curl -H "Authorization: Bearer ${random(40)}" https://api.internal/v1`,
    "english-sentence": `The password for the router is Tulip#${random(4, "digits")}.`,
    "portuguese-sentence": `A senha do banco é Girassol${random(4, "digits")}!`,
    "card-number": `Paid with ${["5555", "5555", "5555", "4444"].join(" ")}, expires 12/31.`,
    "base64": `Saved as ${encode(`deploy ${github()}`).toBase64()}`,
    "hex": `Saved as ${encode(github()).toHex()}`,
    "percent-encoded": `https://host.internal/?q=${encode(github()).toHex().replace(/../g, "%$&")}`,
  };
}
