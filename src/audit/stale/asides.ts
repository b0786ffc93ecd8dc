// Text that names a path without relying on it: the past, a prohibition, an example, a dated record.

const PAST =
  "absent|not exist|removed|deleted|renamed|replaced|retired|dropped|former(ly)?|no longer|used to|previously|(is|are) gone|(was|were|has been) moved|moved from|re-?(create|introduce|add)|legacy|superseded|deprecated|obsolete|no such|there is no";
const PROHIBITION = "do not|don't|never|must not|avoid|instead of|rather than";
const EXAMPLE = "for (example|instance)|examples?|such as|like|typically|usually|commonly";
const CONDITION =
  "if (\\w+ ){0,4}(exists?|present|available|missing|found|any)|(when|where) (present|available|it exists)|optional(ly)?|planned|future|not yet|will be";
const wordsOf = (...lists: string[]) => new RegExp(`\\b(${lists.join("|")})\\b`, "i");
/** These cover their whole sentence. */
const ABOUT_ALL = wordsOf(PAST, CONDITION, "etc");
/** And these what follows them in it. */
const ABOUT_THE_REST = wordsOf(PROHIBITION, EXAMPLE);

const DATE = "\\d{4}-\\d\\d-\\d\\d";
/** All under such a heading is shown, or recorded, and not asked for. */
const ASIDE_HEADING = new RegExp(
  `\\b(examples?|samples?|history|changelog|anti-?patterns?)\\b|${DATE}`,
  "i",
);
const DATED = new RegExp(
  `^([-*+|] ?)?[*_[(]*((timestamp|date|created|recorded)[*_]*:[*_ "']*)?${DATE}`,
  "i",
);

const NAMES = /`.*?`|[\w.-]*[/_][\w./-]*[\w/]|\w+\.\w+/g;
const LIST_ITEM = /^([-*+]|\d+[.)]) /;
const OPENS_A_LIST = /:[*_]*$/;
/** A list item, a heading, a table's row, a code fence or a YAML key. */
const STARTS_AFRESH = /^(([-*+]|\d+[.)]|#+|[\w-]+:)( |$)|\||```)/;
const ENDS_THERE = /^(#|\||```|$)|[.!?:][*_)]*$/;
/** More rows than this without a full stop are code, or a list without marks. */
const LONGEST_SENTENCE = 6;

interface Row {
  index: number;
  /** Without its indent and its quote marks. */
  text: string;
}

/** With each name blanked, and every other character in its place. */
const wordsIn = (text: string): string =>
  text.replace(/\be\.g\./gi, "like").replace(NAMES, (name) => "_".repeat(name.length));

/** The rows, with spaces in place of what they say aside, and of a list that such a sentence opens. */
export function withoutAsides(rows: string[]): string[] {
  const dropped = new Set([...underAsideHeadings(rows), ...inDatedRecords(rows)]);
  const kept = rows.map((row, index) => (dropped.has(index) ? "" : row));
  let isInList = false;
  for (const passage of passagesOf(rows)) {
    const isItem = LIST_ITEM.test(passage[0]?.text ?? "");
    const pieces = passage.length > LONGEST_SENTENCE ? passage.map((row) => [row]) : [passage];
    let endsAside = false;
    for (const piece of pieces) {
      const whole = piece.map(({ index }) => kept[index]).join("\n");
      const left: string = isItem && isInList ? blanked(whole) : withoutAsideSentences(whole);
      endsAside = left.trimEnd().length < whole.trimEnd().length;
      for (const [at, text] of left.split("\n").entries()) kept[piece[at]?.index ?? -1] = text;
    }
    if (!isItem) isInList = endsAside && OPENS_A_LIST.test(passage.at(-1)?.text ?? "");
  }
  return kept;
}

const blanked = (text: string): string => text.replace(/[^\n]/g, " ");

function withoutAsideSentences(text: string): string {
  const words = wordsIn(text);
  return [...words.matchAll(/.+?([.!?](?=\s)|$)/gs)]
    .map(({ 0: said, index }) => {
      const sentence = text.slice(index, index + said.length);
      const from = ABOUT_ALL.test(said) ? 0 : said.search(ABOUT_THE_REST);
      return from < 0 ? sentence : sentence.slice(0, from) + blanked(sentence.slice(from));
    })
    .join("");
}

function underAsideHeadings(rows: string[]): number[] {
  let [depth, isInCode] = [0, false];
  return rows.flatMap((row, index) => {
    if (/^\s*```/.test(row)) isInCode = !isInCode;
    const level = isInCode ? 0 : (/^#+(?= )/.exec(row)?.[0].length ?? 0);
    if (level > 0 && (depth === 0 || level <= depth))
      depth = level > 1 && ASIDE_HEADING.test(row) ? level : 0;
    return depth > 0 ? index : [];
  });
}

/** A dated item, or the rows that follow a date up to the next blank one. */
function inDatedRecords(rows: string[]): number[] {
  let isDated = false;
  return rows.flatMap((row, index) => {
    const text = row.trim();
    if (!text || text === "---" || /^[-*+|] /.test(row)) isDated = false;
    if (DATED.test(text)) isDated = true;
    return isDated ? index : [];
  });
}

/** The rows that are not blank, grouped where a sentence runs on from one to the next. */
function passagesOf(rows: string[]): Row[][] {
  const texts = rows.map((row) => row.replace(/^[\s>]+/, "").trimEnd());
  const sentences: Row[][] = [];
  for (const [index, text] of texts.entries()) {
    if (!text) continue;
    const runsOn = !STARTS_AFRESH.test(text) && !ENDS_THERE.test(texts[index - 1] ?? "");
    if (runsOn) sentences.at(-1)?.push({ index, text });
    else sentences.push([{ index, text }]);
  }
  return sentences;
}
