/** What may be one Penn Treebank token, as Stanford CoreNLP 3.4.1 was observed to decide it. */
export interface Rule {
  /** Sticky. A group named `next` is context: it lengthens the match, but is left for the following token. */
  pattern: RegExp;
  rewrite?: (token: string) => string;
}

const raw = String.raw;
const rule = (source: string, rewrite?: Rule["rewrite"]): Rule => ({ pattern: new RegExp(source, "uy"), rewrite });
const before = (context: string): string => `(?<next>${context})`;
const anyCase = (text: string): string => text.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

/** Longest first, since a regular expression takes the first alternative that fits. A capital must stay one. */
function oneOf(list: string): string {
  const words = list.match(/\S+/g)!.sort((a, b) => b.length - a.length);
  return `(?:${words.map((word) => anyCase(word).replaceAll(".", "\\.")).join("|")})`;
}

const DIGIT = raw`\p{Nd}`;
const ALPHANUMERIC = raw`[\p{L}\p{Nd}]`;
/** The accents and vowel signs that count as letters, in hexadecimal. */
const MARKS = `ad 2c2-36f 375 384-385 3f6 483-487 55a-55f 591-5bd 5bf 5c1-5c2 5c4-5c5 5c7 615-61a 64b-65e 670 6d6-6ed
  6fd-6fe 70f-74c 7a6-7b0 7eb-7f3 900-903 93c-94e 951-955 962-963 981-983 9bc-9cd 9d7 9e2-9e3 a01-a03 a3c-a4f a81-a83
  abc-acf b82 bbe-bcd c01-c03 c3e-c56 d3e-d48 e31-e3a e47-e4e eb1-ebc ec8-ecd`
  .replace(/\w+/g, "\\u{$&}")
  .replace(/\s/g, "");
const LETTER = raw`(?:[\p{L}${MARKS}]|&[aeiouAEIOU](?:acute|grave|uml);)`;
const LETTER_OR_DIGIT = `(?:${LETTER}|${DIGIT})`;
const SPACE = raw`[ \t\n\u00a0\u2000-\u200a\u3000]`;
const APOSTROPHE = raw`(?:['\u0092’]|&apos;)`;
const ANY_APOSTROPHE = raw`(?:['\u0092’\x60\u0091‘‛]|&apos;)`;

const WORD = `${LETTER}${LETTER_OR_DIGIT}*(?:[.!?]${LETTER}${LETTER_OR_DIGIT}*)*`;
const CLITIC = `${APOSTROPHE}${oneOf("m s d re ve ll")}`;
const NEGATION = `[nN]${ANY_APOSTROPHE}[tT]`;
const COMPOUND_PART = `(?:[dDoOlL]${ANY_APOSTROPHE}${ALPHANUMERIC})?${ALPHANUMERIC}+`;
const COMPOUND = raw`${COMPOUND_PART}(?:[-_\u058a\u2010\u2011]${COMPOUND_PART})*`;
const INITIALS = raw`[A-Za-z](?:\.[A-Za-z])+`;
// Rules that may read far and then fail have bounded repeats, which keeps the time linear.
const HYPHENATED = raw`[A-Za-z0-9][A-Za-z0-9.,\u00ad]{0,99}(?:-(?:${INITIALS}\.|[A-Za-z0-9\u00ad]+))+`;
const JOINED_CAPITALS = "[A-Z]+(?:(?:&amp;|[+&])[A-Z]+)+";
const SLASH_PART = "[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}";
const URL_TAIL = raw`[^ \t\n"<>|()]+[^ \t\n"<>|.!?(){},\-]`;
const TAG_NAME = raw`[A-Za-z][\w:.\-]*`;
const ATTRIBUTE = `${TAG_NAME}(?: *= *(?:'[^'\n]*'|"[^"\n]*"))?`;
const TAG = `<(?:[!?][A-Za-z-][^>\n]{0,999}|${TAG_NAME}(?: +${ATTRIBUTE})* */?|/${TAG_NAME}) *>`;

/** These often end a sentence, so they win against a word that runs on past the stop by one letter. */
const CLOSING_ABBREVIATION = `(?:${oneOf(
  `
  jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thurs fri ala ariz Az Ark calif colo conn ct
  dak Del fla ga Ill ind kan kans ky La Mass md mich minn Miss mo mont neb nev okla Ore Pa penn tenn Tex va vt Wash
  wis wisc wyo inc co cos corp ltd plc rt bancorp bhd assn univ intl sys tel est ext sq jr sr bros ph.d ed.d blvd rd
  esq etc al seq bldg`.trim(),
)}|[Pp]{1,2}[Tt][ye][Ss]?)`;
const ABBREVIATION = `(?:${oneOf(
  `
  adj adm adv alex assoc asst atty attys ave brig capt cf cie cmdr col comdr cpl dept det dr drs elec ens ft gen gov
  govs hon insp invt jos lieut lt maj messrs mlle mme mr mrs ms msgr mt natl pfc ph pres prof profs pvt rep reps rev
  sen sens sfc sgt spc st ste supt supts treas vs wm`.trim(),
)}|[Mm][ft][Gg])`;
const NUMBER_ABBREVIATION = oneOf("art ca fig figs no nos op pp prop");
const SENTENCE_OPENER = oneOf(
  `A About According Additionally After An As At But Earlier He Her Here However If In It Last Many More Mr. Ms. Now
  Once One Other Our She Since So Some Such That The Their Then There These They This We What When While Yet You`,
);
const FILE_EXTENSION = oneOf(
  `bat bmp c class cgi cpp dll doc docx exe gif gz h htm html jar java jpeg jpg mov mp3 pdf php pl png ppt ps py sql
  tar txt wav x xml zip`,
);
const WORDS_WITH_APOSTROPHE = [
  `${APOSTROPHE}[nN]${APOSTROPHE}?`,
  `[lLdDjJ]${APOSTROPHE}`,
  `${oneOf("dunkin somethin ol")}${APOSTROPHE}`,
  `${APOSTROPHE}(?:${oneOf("em til till cause")}|[2-9]0[sS])`,
  raw`[A-HJ-XZn]${ANY_APOSTROPHE}\p{L}{2,}`,
  raw`\p{L}+[aeiouyAEIOUY]${ANY_APOSTROPHE}[aeiouA-Z]\p{L}*`,
  oneOf("cont'd. nor'easter c'mon e'er s'mores ev'ry li'l nat'l"),
  `[oO]${ANY_APOSTROPHE}[oO]`,
];
const SYMBOL = raw`[+%&~^|\\/=<>$¡¥-©¬®-´¶-¹¿×÷\u037e\u0387\u0589\u05be\u05f3\u05f4\u0600-\u0603\u0606-\u060c\u061b\u061f\u066a\u06d4\u0964\u0965\u0e3f\u1fbd‖‗†-‣‰-‸※‾-⁂⁄⁰⁴-⁾₀-₎₤\u2100-\u214f⅕-⅞\u2190-\u2bff、。〒・！-／：-＠［-｀｛-･￠￡￥￦]`;

const SPELLINGS: Record<string, string> = {
  ...{ "(": "-lrb-", ")": "-rrb-", "[": "-lsb-", "]": "-rsb-", "{": "-lcb-", "}": "-rcb-" },
  ...{ "¢": "cents", "£": "#", "€": "$", "¤": "$", "₠": "$", "\u0080": "$" },
  ...{ "¼": "1/4", "½": "1/2", "¾": "3/4", "⅓": "1/3", "⅔": "2/3", "&amp;": "&", "&lt;": "<", "&gt;": ">" },
};
const respell = (token: string): string => SPELLINGS[token.toLowerCase()] ?? token;
const keepWhole = (token: string): string => token.replaceAll(" ", "\u00a0");
const spellParentheses = (token: string): string => keepWhole(token).replace(/[()]/g, respell);
const plainAmpersands = (token: string): string => token.replace(/&amp;/gi, "&");
const plainQuotes = (token: string): string =>
  token
    .replace(/[\u0092’›]|&apos;/g, "'")
    .replace(/[\u0091‘‛‹]/g, "`")
    .replace(/[\u0093“«]/g, "``")
    .replace(/[\u0094”»"]|&quot;/g, "''");

/** The longest match wins, and of equals the first. */
export const RULES: readonly Rule[] = [
  rule(oneOf("c++ c# f#").replaceAll("+", "\\+")),
  ...["can not", "gon na", "wan na", "got ta", "lem me", "gim me"].map((halves) => {
    const [first, second] = halves.split(" ").map(anyCase);
    return rule(first + before(second!));
  }),
  rule(`'[tT]${before(oneOf("is was"))}`),
  rule(TAG, keepWhole),
  rule(raw`&${oneOf("md mdash ndash")};|[\u0096\u0097–—―]`, () => "--"),
  rule(raw`&${oneOf("amp lt gt")};|[()[\]{}¢£€¤₠\u0080¼½¾⅓⅔]`, respell),
  rule(raw`&#\d+;`),
  rule(WORD + before(CLITIC)),
  rule(raw`[A-Za-z\u00ad]*[A-MO-Za-mo-z]${before(NEGATION)}`),
  rule(WORD),
  ...WORDS_WITH_APOSTROPHE.map((source) => rule(source)),
  rule(raw`[yY]${APOSTROPHE}${before(raw`\p{L}`)}`),
  rule(`${oneOf("http https")}://${URL_TAIL}`),
  rule(raw`${anyCase("www")}\.(?:[^ \t\n"<>|.!?(){},]{1,99}\.){1,20}[a-zA-Z]{2,4}(?:/${URL_TAIL})?`),
  rule(raw`(?:[^ \t\n"\x60'<>|.!?(){},-_$]{1,99}\.){1,20}${oneOf("com net org edu")}(?:/${URL_TAIL})?`),
  rule(raw`(?:<|&lt;)?[a-zA-Z0-9][^\s"<>|(){}]{0,99}@(?:[^\s"<>|(){}.]+\.)*[^\s"<>|(){}.]+>?`),
  rule(raw`@[a-zA-Z_]\w*|#${LETTER}+`),
  rule(CLITIC + before("[^A-Za-z]"), plainQuotes),
  rule(NEGATION + before("[^A-Za-z]"), plainQuotes),
  rule(`${DIGIT}{1,2}[-/]${DIGIT}{1,2}[-/]${DIGIT}{2,4}`),
  rule(raw`[-+]?(?:${DIGIT}*(?:[.:,\u00ad\u066b\u066c]${DIGIT}+)+|${DIGIT}+)`),
  rule("[⁺⁻₊₋]?(?:[⁰¹²³⁴-⁹]+|[₀-₉]+)"),
  rule(raw`(?:${DIGIT}{1,4}[- \u00a0])?${DIGIT}{1,4}(?:\\?/|⁄)${DIGIT}{1,4}`, keepWhole),
  rule(raw`-${oneOf("lrb rrb lsb rsb lcb rcb")}-|${oneOf("c.d.s pro- anti-")}`),
  rule(`[sS](?:&|&amp;)(?:[pP]-500|[lL][sS])`, plainAmpersands),
  rule(raw`${SLASH_PART}(?:\\?/${SLASH_PART}){1,2}`),
  rule(raw`[A-Z]*\$`),
  rule(`[A-Za-z]${before(raw`\.${SPACE}+(?:${SENTENCE_OPENER}|${TAG})${SPACE}`)}`),
  rule(raw`${NUMBER_ABBREVIATION}\.${before(`${SPACE}?${DIGIT}`)}`),
  rule(raw`${CLOSING_ABBREVIATION}\.${before("[^]{0,2}")}`),
  rule(raw`${ABBREVIATION}\.`),
  rule(raw`[A-Za-z](?:\.[A-Za-z]){0,99}\.`),
  rule(raw`${APOSTROPHE}\d\d${before(SPACE)}`),
  rule(raw`${LETTER_OR_DIGIT}+(?:\.${LETTER_OR_DIGIT}+){0,20}\.${FILE_EXTENSION}${before(`${SPACE}|[.?!,]`)}`),
  ...[WORD, COMPOUND, HYPHENATED, JOINED_CAPITALS].map((word) => rule(raw`${word}\.${before("[,;:、]")}`)),
  rule(
    raw`(?:\(\d{2,3}\)[ \u00a0]?|\+{0,2}(?:\d{2,4}[- \u00a0])?\d{2,4}[- \u00a0])\d{3,4}[- \u00a0]?\d{3,5}`,
    spellParentheses,
  ),
  rule(raw`[<>]?[:;=][-o*']?[()DPdpO\\{@|[\]]${before("[^A-Za-z0-9]")}`, spellParentheses),
  rule(raw`[-^x=~<>']_[-^x=~<>']|\((?:[-^x=~<>'][_.]?[-^x=~<>']|[\^x=~<>']-[\^x=~<>'])\)`, spellParentheses),
  rule(raw`\.{3,5}|(?:\.[ \u00a0]){2,4}\.|…`, () => "..."),
  rule("-+", (hyphens) => (hyphens.length <= 4 ? "--" : hyphens)),
  rule(raw`@+|#+|_+|\*+|(?:\\\*){1,3}|[?!]+|<<|>>|[,;:.]`),
  rule(HYPHENATED),
  rule(COMPOUND),
  rule(JOINED_CAPITALS, plainAmpersands),
  rule(`'${before(raw`[A-Za-z][^ \t\n\u00a0]`)}`),
  rule(CLITIC, plainQuotes),
  rule(NEGATION, plainQuotes),
  rule(raw`''|['"]|&apos;|&quot;|[\x60‘-‟\u0091-\u0094‹›«»]{1,2}`, plainQuotes),
  rule("&nbsp;", () => ""),
  rule(SYMBOL),
];
