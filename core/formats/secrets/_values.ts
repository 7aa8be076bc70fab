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
const MAX_CHECKED_LENGTH = 200;
/** A variable or a slot to fill: `<token>`, `$TOKEN`, `${token}`, `%s`, `{{token}}`. */
const TEMPLATE =
  /^(?:[<[{].*[>\]}]$|<[a-z_-]+$|\{[a-z_]+(?:!r)?$|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+(?:[A-Z][a-z]+)*$|\$env:|%\w+%$|%(?:\(\w+\))?s$)|(?:[$#%]\{|\$\()(?:[A-Za-z_]{2}|\w?(?:[})]|$))|\{\{|<%/;
const MASK = /x{5}|X{5}|\*{3}|\.{3}|[…•]|^[xX*#._-]+$/;
const PLACEHOLDER_WORD =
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
  const value = whole.slice(0, MAX_CHECKED_LENGTH);
  if ([TEMPLATE, MASK, PLACEHOLDER_WORD, COUNTING, NAME_OF_A_VALUE].some((shape) => shape.test(value))) return true;
  const distinctCharacters = new Set(value).size;
  if (distinctCharacters < 3) return true;
  if (FILLER_RUN.test(value.replace(/^([a-z]+)123$/, "$1"))) return true;
  return /^[A-Za-z_ -]+$/.test(value) && piecesOf(value).every((word) => FILLER_WORDS.has(word.toLowerCase()));
}

/** `getAPIKey2` gives `get`, `API`, `Key`, `2`. */
function piecesOf(value: string): string[] {
  return value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
}

const SHORT_WORDS =
  /^(?:a[nst]|b[ey]|d[abeo]|i[dfnst]|js|my|no|o[fknr]|to|up|api|aws|cfg|ctx|dns|https?|json|jwt|npm|pwd|sql|src|ss[hl]|str|tls|url)$/i;

const UNPRONOUNCEABLE = /[^aeiouy]{5}|q[^ul]|[jvxz][^aeiouytpc]/i;
/** A short number between separators, such as a version or a year. */
const NUMBER_PART = /[-_.]\d{1,4}(?![^-_.])/g;
const MIN_RANDOM_LENGTH = 8;
/** The share of a value that may be other than words before it counts as random. Mixed case makes it likelier. */
const MAX_NON_WORD_SHARE = { usual: 0.3, mixedCase: 0.2 };

function looksLikeWord(piece: string, inMixedCase: boolean): boolean {
  if (SHORT_WORDS.test(piece)) return true;
  if (piece.length < 3 || !/[aeiouy]/i.test(piece) || UNPRONOUNCEABLE.test(piece)) return false;
  return !(inMixedCase && /^[A-Z]+$/.test(piece));
}

/** Both cases, in a value that separators do not break into short names. */
function hasMixedCase(value: string): boolean {
  if (!/[a-z]/.test(value) || !/[A-Z]/.test(value)) return false;
  return !/[_-]/.test(value) || /[^_-]{24}/.test(value);
}

/** Whether too little of the value can be read as words for it to be a name. */
function looksRandom(whole: string): boolean {
  const value = whole.slice(0, MAX_CHECKED_LENGTH);
  if (/^[0-9a-f]{16,}$/i.test(value)) return true;
  const pieces = piecesOf(value.replace(NUMBER_PART, ""));
  const length = pieces.join("").length;
  if (length < MIN_RANDOM_LENGTH) return false;
  const isMixedCase = hasMixedCase(value);
  const nonWords = pieces.filter((piece) => !looksLikeWord(piece, isMixedCase));
  const maxShare = isMixedCase && nonWords.length > 1 ? MAX_NON_WORD_SHARE.mixedCase : MAX_NON_WORD_SHARE.usual;
  return nonWords.join("").length > length * maxShare;
}

/** A UUID or a ULID. */
const IDENTIFIER = /^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-7][0-9A-HJKMNP-TV-Z]{25})$/i;
/** A URL, a path, a wikilink, an email address or a file's name. */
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
const NOT_LATIN = /[^\0-\u024f\ufffd]/;
const PASSPHRASE = /^[a-zà-ú]{3,}(?:[ -][a-zà-ú]{3,}){3,}$/;
const UNSPACED_PASSPHRASE = /^[a-z]{18,}$/;
const CONSTANT_NAME = /^[A-Z\d]+(?:_[A-Z\d]+)+$/;
const LOWER_CASE_NAME = /^[a-z\d]+(?:[-_./:][a-z\d]+)+$/;
const MIN_NUMERIC_KEY_LENGTH = 20;

/** A generated key, or something that a person would choose as a password. */
function looksLikeCredential(whole: string, label: string): boolean {
  const value = whole.slice(0, MAX_CHECKED_LENGTH).normalize("NFC");
  if (isPlaceholder(value) || [IDENTIFIER, LOCATION, HASHED, NOT_LATIN].some((shape) => shape.test(value))) {
    return false;
  }
  const isPassword = PASSWORD_LABEL.test(label);
  if (isPassword && PASSPHRASE.test(value)) return !FUNCTION_WORDS.test(value);
  if (isPassword && UNSPACED_PASSPHRASE.test(value)) return true;
  if (/\s/.test(value)) return false;
  if (/^\d+$/.test(value)) return isPassword || value.length >= MIN_NUMERIC_KEY_LENGTH;
  if (NUMBER_OR_DATE.test(value) && !looksRandom(value.replace(/^\d+/, ""))) return false;
  if (isCode(value)) return false;
  const isQuoted = /["'`]$/.test(label);
  if (!isQuoted && MINIFIED_CODE.test(value)) return false;
  if (!isPassword && (SLUG.test(value) || SHORT_HEX.test(value))) return false;
  return hasCredentialCharacters(value, isPassword);
}

/** Random, or with digits and symbols among its letters. It takes fewer of those when the label says "password". */
function hasCredentialCharacters(value: string, isPassword: boolean): boolean {
  const plain = value.replace(TECHNICAL_TERM, "");
  if (looksRandom(plain) && looksRandom(value)) return true;
  if (!/[a-z]/i.test(plain) || CONSTANT_NAME.test(value)) return false;
  const hasDigit = /\d/.test(plain);
  const hasSymbol = /[!@#$%&]|\*./.test(plain.slice(1));
  if (isPassword) return hasDigit || hasSymbol;
  if (hasDigit && hasSymbol) return true;
  const hasSeveralDigits = /\d{3}|\d\D+\d/.test(plain);
  return hasSeveralDigits && !LOWER_CASE_NAME.test(value);
}

/** A call, a member or a type, unless it has the signs of a password that happens to hold a dot or a bracket. */
function isCode(value: string): boolean {
  if (PLAIN_CODE.test(value)) return true;
  return CALL_OR_MEMBER.test(value) && !/[!@#%].|\)\w|\.\w*\d{3}/.test(value) && !looksRandom(value);
}

/** The checksum of payment card numbers. */
function passesLuhn(value: string): boolean {
  const digits = [...value.replace(/\D/g, "")].reverse().map(Number);
  let sum = 0;
  for (const [position, digit] of digits.entries()) {
    const weighted = position % 2 === 1 ? digit * 2 : digit;
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return digits.length > 1 && sum % 10 === 0;
}
