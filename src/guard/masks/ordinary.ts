// Tells a secret from an ordinary setting, by its name and by how it looks.
import { lstat, parentOf } from "../../shared/disk.ts";

/** Anything shorter turns up in output by chance. */
export const SHORTEST_SECRET = 8;

const WORD_PART = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|\p{L}+/gu;

/** Some part of it is neither a word, a small number nor a short code such as `v2`. */
export const looksRandom = (value: string): boolean =>
  value.split(/[^\p{L}\p{N}]+/u).some(isRandomWord);

function isRandomWord(word: string): boolean {
  if (word.length <= 4) return false;
  const digits = word.replace(/\D/g, "").length;
  if (digits === word.length) return digits >= 10;
  if (digits >= 4 && word.length >= 10) return true;
  const parts = word.match(WORD_PART) ?? [];
  if (parts.length >= 3 && word.length < 3 * parts.length) return true;
  return parts.some((part) => /[a-z]{21}|[b-df-hj-np-tv-xz]{6}/i.test(part));
}

const SECRET_WORD =
  /(secret|password|passwd|passphrase|token|credential|apikey)s?$|^(pass|pwd|pw|auth|salt|pepper|pat|pin)$/;
const SECRET_KEY = /(api|secret|access|private|master|signing|encryption|app|license) key$/;
const NAME_SUFFIX = /( (\d+|prod|production|dev|test|live|staging|base|data|value|hash|old|new))+$/;

/** `DB_PASSWORD` always names a secret. `TOKEN_URL` and `SORT_KEY` might not, so their values decide. */
export function isSecretSetting(name: string, value: string): boolean {
  const words = (name.match(WORD_PART) ?? []).join(" ").toLowerCase().replace(NAME_SUFFIX, "");
  const all = words.split(" ");
  if (isPath(value) || /^(sock|socket|path|file|dir)$/.test(all.at(-1) ?? "")) return false;
  if (SECRET_WORD.test(all.at(-1) ?? "") || SECRET_KEY.test(words)) return true;
  const mayBe = all.some(
    (word) => SECRET_WORD.test(word) || /key$|^(dsn|webhook|cookie)$/.test(word),
  );
  return mayBe && looksRandom(value);
}

/** A key in base64 may start with a slash too. */
function isPath(value: string): boolean {
  if (!/^(~|\.{0,2}|[A-Za-z]:)[/\\]/.test(value)) return false;
  return !looksRandom(value) || (parentOf(value).length > 1 && !!lstat(parentOf(value)));
}

/** Default passwords, and the placeholders that docs use for one. */
const USUAL_PASSWORD =
  /^(postgres(ql)?|localhost|development|production|database|rabbitmq|keycloak|minioadmin|administrator|undefined|disabled|required|optional|x-oauth-basic|(my|your|the|a|db|user|root|admin|dev|test)?[_-]?(pass(word|wd)?|secret|token|api[_-]?key)([_-]?here)?)$/i;
const PLACEHOLDER = /example|your[_-]|placeholder|change[_-]?me|redacted|x{6}|0{10}|\*{3}/i;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

export const isUsualPassword = (value: string): boolean =>
  USUAL_PASSWORD.test(value) ||
  (isPlaceholder(value) && !looksRandom(value.replace(/x{6,}|0{10,}/gi, "")));
