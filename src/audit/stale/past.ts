// Text that tells of what is gone names it on purpose.

const TELLS_OF_THE_PAST =
  /\b(absent|not exist|removed|deleted|renamed|replaced|retired|dropped|former(ly)?|no longer|used to|previously|(is|are) gone|(was|were|has been) moved|moved from|re-?(create|introduce|add))\b/i;

const NAMES = /`.*?`|\S*[/_]\S*|\w+\.\w+/g;
const LIST_ITEM = /^([-*+]|\d+[.)]) /;
/** A list item, a heading, a table's row, a code fence or a YAML key. */
const STARTS_AFRESH = /^(([-*+]|\d+[.)]|#+|[\w-]+:)( |$)|\||```)/;
const ENDS_THERE = /^(#|\||```|$)|[.!?:][*_)]*$/;
/** More rows than this without a full stop are code, or a list without marks. */
const LONGEST_SENTENCE = 6;

/** The indexes of the rows that say so, of the rest of their sentence, and of a list that such a sentence opens. */
export function rowsAboutThePast(rows: string[]): Set<number> {
  const bare = rows.map((row) => row.replace(/^[\s>]+/, "").trimEnd());
  const isPast = (index: number) => TELLS_OF_THE_PAST.test(bare[index]?.replace(NAMES, "") ?? "");
  const past = new Set<number>();
  let isInPastList = false;
  for (const sentence of sentencesOf(bare)) {
    const [first = "", last = ""] = [sentence[0], sentence.at(-1)].map((index) => bare[index ?? 0]);
    if (!first) continue;
    const isItem = LIST_ITEM.test(first);
    const told = sentence.filter(isPast);
    const isAllPast =
      (isItem && isInPastList) || (told.length > 0 && sentence.length <= LONGEST_SENTENCE);
    for (const index of isAllPast ? sentence : told) past.add(index);
    if (!isItem) isInPastList = told.length > 0 && /:[*_]*$/.test(last);
  }
  return past;
}

/** The indexes of the rows, grouped where a sentence runs on from one to the next. */
function sentencesOf(rows: string[]): number[][] {
  const sentences: number[][] = [];
  for (const [index, row] of rows.entries()) {
    const runsOn = row && !STARTS_AFRESH.test(row) && !ENDS_THERE.test(rows[index - 1] ?? "");
    if (runsOn) sentences.at(-1)?.push(index);
    else sentences.push([index]);
  }
  return sentences;
}
