import { stem as englishStem } from "porter2";

/**
 * What search knows of each language, on folded words. Notes are indexed word for word and only queries are stemmed,
 * so no note's language is ever guessed. Snowball's stemmers for the other languages need the accents that folding
 * drops; these lists of endings do not.
 */
export interface Language {
  /** None is an everyday word with a meaning in another language here. */
  stopWords: Set<string>;
  /** A brain that holds most of these has notes in the language. */
  markers: string[];
  stem(word: string): string;
}

const MAX_ENDING_LENGTH = 8;
const MIN_STEM_LENGTH = 3;

function wordList(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** A language whose stemmer cuts off the longest of its endings. Each argument is a list of words parted by spaces. */
function suffixLanguage(stopWords: string, markers: string, endings: string): Language {
  const known = new Set(wordList(endings));
  return {
    stopWords: new Set(wordList(stopWords)),
    markers: wordList(markers),
    stem(word: string): string {
      for (let length = Math.min(MAX_ENDING_LENGTH, word.length - MIN_STEM_LENGTH); length > 0; length--) {
        if (known.has(word.slice(-length))) return word.slice(0, -length);
      }
      return word;
    },
  };
}

/** Forms that no stemmer relates. The first of each group is the base. */
const IRREGULAR = wordList(`
  become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught child/children
  choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk drive/drove/driven eat/ate/eaten fall/fell/fallen
  feed/fed feel/felt fight/fought find/found fly/flew/flown foot/feet forget/forgot/forgotten freeze/froze/frozen
  get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown hear/heard hide/hid/hidden hold/held keep/kept
  know/knew/known lead/led learn/learnt lend/lent lose/lost make/made man/men mean/meant meet/met mouse/mice pay/paid
  ride/rode/ridden run/ran say/said see/saw/seen seek/sought sell/sold send/sent shoot/shot show/shown sing/sang/sung
  sit/sat sleep/slept speak/spoke/spoken spend/spent stand/stood steal/stole/stolen swim/swam take/took/taken
  teach/taught tell/told think/thought throw/threw/thrown tooth/teeth understand/understood wake/woke wear/wore/worn
  wife/wives win/won woman/women write/wrote/written knife/knives life/lives shelf/shelves index/indices
  analysis/analyses`).map((group) => group.split("/"));
const FORMS_BY_WORD = new Map(IRREGULAR.flatMap((forms) => forms.map((form) => [form, forms])));

export const ENGLISH: Language = {
  stopWords: new Set(wordList(`
    a about after again all also am an and any are aren as at be because been before being both but by can could couldn
    did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers herself
    him himself his how i if in into is isn it its itself just me might more most must my myself no nor not of off on
    once only or other our ours out over own same shall she should shouldn so some such than that the their theirs them
    themselves then there these they this those through to too under until up us very was wasn we were weren what when
    where which while who whom whose why will with would wouldn you your yours yourself`)),
  markers: [],
  stem: (word) => englishStem(FORMS_BY_WORD.get(word)?.[0] ?? word),
};

/** The forms of an irregular English word, which need not start alike. */
export function irregularForms(word: string): string[] {
  return FORMS_BY_WORD.get(word) ?? FORMS_BY_WORD.get(englishStem(word)) ?? [];
}

export const GERMAN: Language = suffixLanguage(
  `aber auch auf aus bei das dass dem den der des ein eine einem einen einer es fur haben ich im ist mit nach nicht
    oder sich sie sind uber und vom von wann warum welche wer werden wie wir wird wo zu zum zur`,
  "der die das und ist nicht mit ein",
  "e n s t em en er es et st te ern est ten tet ere eren ste sten end ende enden ung ungen",
);

export const OTHER_LANGUAGES: Language[] = [
  suffixLanguage( // Portuguese
    `a ao aos aquela aquele as ate com como da das de dela dele deles do dos e ela elas ele eles em entre essa esse esta
    estao este eu foi foram ha isso isto ja lhe mais mas meu minha muito na nao nas no nos o onde os ou para pela pelas
    pelo pelos por porque quais qual quando quanta quantas quanto quantos que quem sao se seja sem ser sera seu seus
    sobre sua suas tambem tem ter um uma voce`,
    "de que nao uma com para em os",
    `a e o s as es os ao aos oes aes al ais el eis il is ol ois m ns em ens r ar er ir ares ou eu iu ei am aram eram iram
    ava avam ia iam ara era ira arao erao irao aria eria iria amos emos imos asse esse isse assem arem erem irem ando
    endo indo ado ada ados adas ido ida idos idas acao acoes icao icoes amento amentos imento imentos ador adora adores
    adoras ante antes avel aveis ivel iveis mente amente idade idades ivo iva ivos ivas ias io ios`,
  ),
  suffixLanguage( // Spanish
    `al como cual cuales cuando cuanto de del donde el ella ellos en es esa ese eso esta este esto fue la las le les lo
    los mas mi muy para pero por porque que quien se sobre su sus tambien un una unas unos y ya yo`,
    "de que el los las una por del",
    `a e o s as es os ar er ir an en io ia ian aba aban aron ieron amos emos imos ara era ira aran eran iran ando iendo
    ado ada ados adas ido ida idos idas acion aciones amiento amientos imiento ador adora adores mente amente idad idades`,
  ),
  suffixLanguage( // French
    `au aux avec ce ces cette dans de des du elle en est et etait il ils je la le les leur mais mes ne nous ou pas
    pourquoi qu quand que quel quelle qui se ses sont sur un une vous`,
    "de le les des est une dans et",
    `e s x es ee ees er ir re ez ons ent ais ait aient ant ante ants antes era erai erons eront is it ie ies issent issons
    al ale ales aux ation ations ement ements eur eurs euse euses eux if ifs ive ives ite ites`,
  ),
  GERMAN,
  suffixLanguage( // Italian
    "che chi con da dei del della delle di e gli il la le lo nel nella perche piu quale quando si sono su un una uno",
    "di che il della per non sono gli",
    "a e i o he hi ia ie io are ere ire ato ata ati ate ito ita iti ite ando endo ano ono iamo ava azione azioni mente",
  ),
  suffixLanguage( // Russian
    "а бы был была были было в во вы где да для до его ее же за и из или к как когда кто ли мы на не но о он она они от по с со то у что это я",
    "и в не на что с",
    `а е и о у ы ь ю я ам ами ах ая ев его ее еи ем ему ие ии ию ия иям иями иях ием им ими их ов ого ое ои ом ому ую ые
    ыи ым ыми ых ью юю ям ями ях яя ать еть ить ять ал ала али ало ил ила или ило ает ают аю аем ет ешь ит ишь ут ют ат ят`,
  ),
];

const CHINESE_AND_JAPANESE_STOP_WORDS = "的了是在和与或也都就吗呢吧我你他她它这那有个不为对把被么";

export function isStopWord(word: string): boolean {
  if (ENGLISH.stopWords.has(word)) return true;
  if (OTHER_LANGUAGES.some((language) => language.stopWords.has(word))) return true;
  if (word.length !== 1) return false;
  const isHiragana = word >= "ぁ" && word <= "ゖ";
  return isHiragana || CHINESE_AND_JAPANESE_STOP_WORDS.includes(word);
}

/** The language whose stop words a text uses most, if any leads. */
export function languageOf(words: string[]): Language | undefined {
  const [first, second] = [ENGLISH, ...OTHER_LANGUAGES]
    .map((language) => ({ language, uses: words.filter((word) => language.stopWords.has(word)).length }))
    .sort((a, b) => b.uses - a.uses);
  return first.uses > second.uses ? first.language : undefined;
}
