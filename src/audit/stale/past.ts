// Text that tells of what is gone names it on purpose.

const TELLS_OF_THE_PAST =
  /\b(absent|not exist|removed|deleted|renamed|replaced|retired|dropped|former(ly)?|no longer|used to|previously|(is|are) gone|(was|were|has been) moved|moved from|re-?(create|introduce|add))\b/i;

const NAMES = /`.*?`|\S*[/_]\S*|\w+\.\w+/g;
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

const isPast = ({ text }: Row): boolean => TELLS_OF_THE_PAST.test(text.replace(NAMES, ""));

/** The indexes of the rows that say so, of the rest of their sentence, and of a list that such a sentence opens. */
export function rowsAboutThePast(rows: string[]): Set<number> {
  const past = new Set<number>();
  let isInPastList = false;
  for (const sentence of sentencesOf(rows)) {
    const isItem = LIST_ITEM.test(sentence[0]?.text ?? "");
    const told = sentence.filter(isPast);
    const isAllPast =
      (isItem && isInPastList) || (told.length > 0 && sentence.length <= LONGEST_SENTENCE);
    for (const { index } of isAllPast ? sentence : told) past.add(index);
    if (!isItem) isInPastList = told.length > 0 && OPENS_A_LIST.test(sentence.at(-1)?.text ?? "");
  }
  return past;
}

/** The rows that are not blank, grouped where a sentence runs on from one to the next. */
function sentencesOf(rows: string[]): Row[][] {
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
