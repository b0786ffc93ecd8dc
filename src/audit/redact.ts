import { findSecrets } from "../guard/masks/secrets.ts";

const LONGEST_MESSAGE = 400;

/** Parsers and our own messages quote the source. The cut comes last, or it could leave half a secret unrecognised. */
export function withoutSecrets(message: string, sources: string[]): string {
  const values = [message, ...sources].flatMap(findSecrets).map(({ value }) => value.toLowerCase());
  const isPart = (word: string) =>
    values.some(
      (value) => value.includes(word.toLowerCase()) || word.toLowerCase().includes(value),
    );
  const safe =
    values.length > 0
      ? message.replace(/[\w+=-]{8,}|\S{8,}/g, (word) => (isPart(word) ? "[secret]" : word))
      : message;
  return safe.length > LONGEST_MESSAGE ? `${safe.slice(0, LONGEST_MESSAGE)}…` : safe;
}
