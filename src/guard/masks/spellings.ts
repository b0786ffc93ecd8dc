// The forms in which programs print a value.
import { attempt } from "../../shared/disk.ts";
import { looksRandom, SHORTEST_SECRET } from "./ordinary.ts";

export interface ClosedValue {
  value: string;
  /** Such as `[API_KEY from .env]`. */
  mask: string;
  /** It is named as a secret and looks like one. Any other value is no secret if the project has committed it. */
  isSurelySecret: boolean;
  /** It is made of words, so it does not count inside a longer word. */
  isWords: boolean;
  /** If this is the prefix of a longer value: the whole value. The mask covers as much of it as the text has. */
  startOf?: string;
}

/** A program that shortens a key may show its start, or its end. */
const PART_OF_KEY = 16;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export function closedValue(value: string, mask: string, isSecret: boolean): ClosedValue {
  const isRandom = looksRandom(value);
  return { value, mask, isSurelySecret: isSecret && isRandom, isWords: !isRandom };
}

export function spellingsOf(value: string, mask: string, isSecret: boolean): ClosedValue[] {
  if (value.length < SHORTEST_SECRET) return [];
  const own = closedValue(value, mask, isSecret);
  const others = [
    ...(/[^\w-]/.test(value) ? escaped(value) : []),
    ...(own.isSurelySecret ? inBase64(value) : []),
  ];
  const forms = others.filter((form) => form !== value && form.length >= SHORTEST_SECRET);
  return [
    own,
    ...forms.map((form) => ({ ...own, value: form })),
    ...(own.isSurelySecret ? partsOfKey(own) : []),
  ];
}

/** For JSON, a URL, HTML and the shell, and with its own escapes read. */
function escaped(value: string): string[] {
  const inHtml = value.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
  return [
    attempt(() => String(JSON.parse(`"${value}"`))) ?? value,
    attempt(() => decodeURIComponent(value)) ?? value,
    attempt(() => encodeURIComponent(value)) ?? value,
    JSON.stringify(value).slice(1, -1),
    ...["'", "&#39;", "&#x27;"].map((quote) => inHtml.replaceAll("'", quote)),
    value.replaceAll("'", "'\\''"),
  ];
}

/** As in an `Authorization` header, where any number of bytes may come before it. */
const inBase64 = (value: string): string[] =>
  [0, 1, 2].map((skipped) => {
    const bytes = Buffer.from(value).subarray(skipped);
    return bytes.toString("base64", 0, bytes.length - (bytes.length % 3));
  });

/** A key's prefix and suffix. A match is not certain, since a fake token in a test may start like a real one. */
function partsOfKey({ value, mask }: ClosedValue): ClosedValue[] {
  if (value.length <= PART_OF_KEY || !/^[\w+/=.-]+$/.test(value)) return [];
  const [start, end] = [
    value.slice(0, PART_OF_KEY),
    value.slice(-Math.max(PART_OF_KEY, value.length / 2)),
  ];
  const parts = [
    { ...closedValue(start, mask, false), startOf: value },
    closedValue(end, mask, false),
  ];
  return parts.filter(({ isWords }) => !isWords);
}
