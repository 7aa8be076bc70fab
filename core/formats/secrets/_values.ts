// Tells a real value from what people write in its place: placeholders, code, names and ordinary words.

/** What a rule's `check` can name. `label` is the part of the match that comes before the value. */
export const CHECKS: Record<string, (value: string, label: string) => boolean> = {
  not_placeholder: (value) => !isPlaceholder(value),
  random: (value) => !isPlaceholder(value) && looksRandom(value),
  credential: looksLikeCredential,
  luhn: passesLuhn,
};

/** Shannon entropy, in bits a character. */
export function entropy(value: string): number {
  const counts = new Map<string, number>();
  for (const character of value) counts.set(character, (counts.get(character) ?? 0) + 1);
  let bits = 0;
  for (const count of counts.values()) bits -= count / value.length * Math.log2(count / value.length);
  return bits;
}

/** No test needs more of a value than this, and it bounds what a backtracking pattern below can cost. */
const JUDGED_LENGTH = 200;
const TEMPLATE =
  /^(?:[<[{].*[>\]}]$|<[a-z_-]+$|\{[a-z_]+(?:!r)?$|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+(?:[A-Z][a-z]+)*$|\$env:|%\w+%$|%(?:\(\w+\))?s$)|(?:[$#%]\{|\$\()(?:[A-Za-z_]{2}|\w?(?:[})]|$))|\{\{|<%/;
const MASK = /x{5}|X{5}|\*{3}|\.{3}|[…•]|^[xX*#._-]+$/;
const STAND_IN =
  /example|exemplo|placeholder|redacted|change[-_]?(?:me|it|this)|replace[-_]?(?:me|this|with)|(?:^|[-_])(?:your|dummy|fake|sample|insert)[-_]|[-_](?:here|aqui)$/i;
const COUNTING = /^(?:abc(?:def?)?|xyz|0?123(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?|456|789|[-_])+$|abc-?def|12345678/i;
const NAME_OF_A_VALUE = /^[A-Z]+(?:_[A-Z]+)+$|^(?:[a-z]+[-_])+(?:password|secret|token|senha)$/;
const FILLER_WORDS = new Set(
  ("a access admin an api apikey app auth bar baz client da database db de do foo here key meu minha my new old p pass " +
    "passphrase passwd password pat pw pwd real root secret secure senha seu some strong sua super test the token top " +
    "user username usuario value very word your").split(" "),
);
const FILLER_RUN =
  /^(?:my|your|some|the|test|super|top|db|user|admin|auth|sua|minha)*(?:secret|pass(?:word|wd|phrase)?|senha|token)+$/i;

function isPlaceholder(whole: string): boolean {
  const value = whole.slice(0, JUDGED_LENGTH);
  if ([TEMPLATE, MASK, STAND_IN, COUNTING, NAME_OF_A_VALUE].some((shape) => shape.test(value))) return true;
  if (new Set(value).size < 3 || FILLER_RUN.test(value.replace(/^([a-z]+)123$/, "$1"))) return true;
  return /^[A-Za-z_ -]+$/.test(value) && piecesOf(value).every((word) => FILLER_WORDS.has(word.toLowerCase()));
}

/** `getAPIKey2` gives `get`, `API`, `Key`, `2`. */
function piecesOf(value: string): string[] {
  return value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
}

const SHORT_WORDS =
  /^(?:a[nst]|b[ey]|d[abeo]|i[dfnst]|js|my|no|o[fknr]|to|up|api|aws|cfg|ctx|dns|https?|json|jwt|npm|pwd|sql|src|ss[hl]|str|tls|url)$/i;

/** Whether too little of the value can be read as words for it to be a name. */
function looksRandom(whole: string): boolean {
  const value = whole.slice(0, JUDGED_LENGTH);
  if (/^[0-9a-f]{16,}$/i.test(value)) return true;
  const pieces = piecesOf(value.replace(/[-_.]\d{1,4}(?![^-_.])/g, ""));
  const isMixedCase = /[a-z]/.test(value) && /[A-Z]/.test(value) && (!/[_-]/.test(value) || /[^_-]{24}/.test(value));
  const isWord = (piece: string): boolean =>
    SHORT_WORDS.test(piece) ||
    piece.length >= 3 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}|q[^ul]|[jvxz][^aeiouytpc]/i.test(piece) &&
      !(isMixedCase && /^[A-Z]+$/.test(piece));
  const letters = pieces.join("").length;
  const scraps = pieces.filter((piece) => !isWord(piece));
  return letters >= 8 && scraps.join("").length > letters * (isMixedCase && scraps.length > 1 ? 0.2 : 0.3);
}

const IDENTIFIER = /^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-7][0-9A-HJKMNP-TV-Z]{25})$/i;
const LOCATION =
  /^(?:[a-z][a-z\d+]*:\/\/|arn:|urn:|~\/|\.\.?\/|[A-Z]:\\|\[\[|\/[a-z._-]+\/)|^[\w.+-]+@[a-z\d-]+(?:\.[a-z]{2,})+$|^[\w/.-]+\.(?:json|pem|key|txt|ya?ml|md|env|[jt]s|p12|gpg|kdbx)$/;
const HASHED = /^\$(?:2[aby]|argon2\w*|[156y]|scrypt|pbkdf2[\w-]*)\$|^(?:bcrypt|env|sha\d+|file|vault|ENC)[:[]/;
const NUMBER_OR_DATE =
  /^[v^~<>=]*\d+(?:[.,:/-]\d+)+(?:[-T][\w.:]+)?$|^\d+(?:[-–+]\d*)*(?:[a-z]{1,2}|(?:bit|byte|char|sec|min|hour|day|dia|week|year|ano)s?|[-+][a-z]+|-[QHW]\d+)(?:-[a-z]+)*$/;
/** A short commit hash, a colour or a constant. */
const SHORT_HEX = /^(?:#|-?0x)?[0-9a-f]{6,12}$/i;
/** Digits that belong to the name of a technology, and say nothing of a password. */
const TECHNICAL_TERM =
  /(?:(?<![a-z])(?:[hre]s|e[cd]|x)|base|sha|md|utf|aes|rsa|u?int|float|bytes|oauth|argon|pbkdf|pkcs|erc|wpa|ipv|fido|rfc|iso)[-_#]?\d{1,5}(?!\d)(?:id)?|\b(?:k8s|s3|2fa|i18n|1password|auth0)\b|(?<![a-z])v\d(?!\d)/gi;
const CALL_OR_MEMBER = /^[!&*@$]?[A-Za-z_$][\w$]*(?:[([<]|\??\.[A-Za-z_$]|::|->)/;
/** Names and punctuation alone, however odd the names, a type as SQL and GraphQL write it, a list, a pattern. */
const PLAIN_CODE =
  /^[A-Za-z_]{2,}[.([<](?:[A-Za-z_.()[\]<]|(?<=[([])\d)*$|^[A-Za-z_]+\(\d{1,3}\)?$|^(?:String|ID|Int)!$|^\[[A-Za-z][\w./-]*$|^\/\^/;
/** Editors' plugins are synced with the notes, and their code has no spaces to end a value. */
const MINIFIED_CODE =
  /^(?:[\w$]+\.)*[a-z]{3,}(?:[A-Z][a-z]+)*\(|^[\w$]+[.(;)}].*?(?:\([({)]|\)[.{)]|\}[})]|&&|==|\w\(\w+\()/;
const SLUG = /^(?=.*(?:^|[-_.])[a-z]{3,}(?:[-_.]|$)|.{1,11}$)[a-z\d]{1,10}(?:[-_.][a-z\d]{1,10})+$/;
const PASSWORD_LABEL = /pass|pwd|senha|\b(?:pw|psk|pin)\b|identified by|密码/i;
const FUNCTION_WORDS =
  /\b(?:the|an?|of|to|is|are|be|for|your|you|not|must|in|and|or|only|please|de|da|do|para|pass\w*|senha)\b/;

/** A generated key, or something that a person would choose as a password. */
function looksLikeCredential(whole: string, label: string): boolean {
  const value = whole.slice(0, JUDGED_LENGTH).normalize("NFC");
  if (isPlaceholder(value) || [IDENTIFIER, LOCATION, HASHED].some((shape) => shape.test(value))) return false;
  if (/[^\0-\u024f\ufffd]/.test(value)) return false;
  const isPassword = PASSWORD_LABEL.test(label);
  if (isPassword && /^[a-zà-ú]{3,}(?:[ -][a-zà-ú]{3,}){3,}$/.test(value)) return !FUNCTION_WORDS.test(value);
  if (isPassword && /^[a-z]{18,}$/.test(value)) return true;
  if (/\s/.test(value)) return false;
  if (/^\d+$/.test(value)) return isPassword || value.length >= 20;
  if (NUMBER_OR_DATE.test(value) && !looksRandom(value.replace(/^\d+/, ""))) return false;
  if (isCode(value) || !/["'`]$/.test(label) && MINIFIED_CODE.test(value)) return false;
  if (!isPassword && (SLUG.test(value) || SHORT_HEX.test(value))) return false;

  const plain = value.replace(TECHNICAL_TERM, "");
  if (looksRandom(plain) && looksRandom(value)) return true;
  const hasDigit = /\d/.test(plain);
  const hasSymbol = /[!@#$%&]|\*./.test(plain.slice(1));
  if (!/[a-z]/i.test(plain) || /^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(value)) return false;
  if (isPassword) return hasDigit || hasSymbol;
  return hasDigit && (hasSymbol || /\d{3}|\d\D+\d/.test(plain) && !/^[a-z\d]+(?:[-_./:][a-z\d]+)+$/.test(value));
}

/** A call, a member or a type, unless it has the marks of a password that happens to hold a dot or a bracket. */
function isCode(value: string): boolean {
  if (PLAIN_CODE.test(value)) return true;
  return CALL_OR_MEMBER.test(value) && !/[!@#%].|\)\w|\.\w*\d{3}/.test(value) && !looksRandom(value);
}

function passesLuhn(value: string): boolean {
  const digits = [...value.replace(/\D/g, "")].reverse().map(Number);
  const sum = digits.reduce((total, digit, at) => total + (at % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit), 0);
  return digits.length > 1 && sum % 10 === 0;
}
