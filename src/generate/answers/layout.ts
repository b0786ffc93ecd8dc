// Keeps `.pi/harness.yaml` laid out as it was first written when a key comes or goes. It edits lines, and knows no YAML.
import { EARLIER_EXAMPLES } from "../migrate/examples.ts";
import { exampleOf, keyComments, section } from "./format.ts";
import type { AnswerFields } from "./schema.ts";

/**
 * Inserts a key in place of its commented example, or else at its usual position. A file with another layout is returned
 * unchanged.
 */
export function withKey(text: string, key: string, value: unknown): string {
  const body = section({ [key]: value });
  const example = ourExample(text, key);
  if (example) return text.replace(`\n${example}`, () => `\n${body}`);

  const comments = keyComments();
  const at = comments.findIndex(([name]) => name === key);
  const [own = "", ...later] = comments.slice(at).map(([, comment]) => comment);
  const [before, after] = text.split(own);
  if (after !== undefined)
    return before + own + after.replace(/^(#.*\n)*/, (notes) => notes + body);
  const next = later.find((comment) => text.includes(`\n\n${comment}`));
  if (next) return text.replace(`\n\n${next}`, () => `\n\n${own}${body}\n${next}`);
  const isOurLayout = comments.some(([, comment]) => text.includes(comment));
  return isOurLayout ? `${text.trimEnd()}\n\n${own}${body}` : text;
}

/** The key's example in its place. The comments above it stay, which YAML would drop with the key. */
export function withoutKey(text: string, key: string): string {
  const [, comment = ""] = keyComments().find(([name]) => name === key) ?? [];
  const [lines] = new RegExp(`(?<=^|\\n)${key}:.*\\n([ -].*\\n)*`).exec(text) ?? [];
  if (!lines) return text;
  const example = text.includes(comment) && !ourExample(text, key) ? exampleOf(key) : "";
  const whole = `\n${comment}${lines}`;
  if (!example && text.includes(whole)) return text.replace(whole, "");
  return text.replace(`\n${lines}`, () => `\n${example}`);
}

/** Removes the generated comments, so that any comment that remains is the user's. */
export const withoutOurComments = (text: string): string =>
  keyComments().reduce(
    (rest, [key, comment]) => rest.replace(comment, "").replace(ourExample(rest, key) ?? "", ""),
    text,
  );

/** One that the user has changed or added to is their comment. */
function ourExample(text: string, key: string): string | undefined {
  const earlier = EARLIER_EXAMPLES[key as keyof AnswerFields];
  const ours = [exampleOf(key), earlier && section({ [key]: earlier }).replace(/^(?=.)/gm, "# ")];
  const commented = text.match(new RegExp(`^# ${key}:.*\\n(#  .*\\n)*`, "gm"));
  return commented?.find((block) => ours.includes(block));
}
