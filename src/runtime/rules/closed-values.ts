// The values worth masking in a closed file, whatever its format, and in the environment.
import { attempt } from "../shared/disk.ts";
import { isSecretSetting, isUsualPassword, looksRandom, SHORTEST_SECRET } from "./ordinary.ts";
import { addressSecrets } from "./secrets.ts";

export interface ClosedValue {
  value: string;
  /** Such as `[API_KEY from .env]`. */
  mask: string;
  /** It is named as a secret and looks like one. Any other value is no secret if the project has committed it. */
  isSurelySecret: boolean;
  /** It is made of words, so it does not count inside a longer word. */
  isWords: boolean;
}

type Setting = [name: string, value: string];

const SHORTEST_LINE = 16;
const LONGEST_VALUE = 10_000;
/** A program that shortens a value this long still shows half of it. */
const SHORTEST_HALVED = 40;

const COMMENT_START = /^(#+|;+|\/\/+ )\s*/;
const ASSIGNMENT =
  /^(?:export |set |\$env:|- )?\s*["']?(?:\/\/\S*:)?([\w.@$-]{1,80})["']?\s*(?:=>?|:(?=\s))\s*([^\s=].*)$/;
/** JSON, XML's elements and attributes, `.netrc` and `.pgpass`. */
const OTHER_SETTINGS = [
  /"([\w.@/:$-]{1,80})"\s*:\s*("(?:\\.|[^"\\])*")/g,
  /<([\w.:-]{1,80})[^<>]{0,200}>([^<>]+)<\//g,
  /\b(?:key|name)="([\w.:-]{1,80})"\s+value=("[^"]*")/g,
  /(?:^|\s)(password)\s+([^\s=:]\S*)(?=$|\s+(?:machine|login|account)\s)/g,
  /^[^\s:]+:(?:\d+|\*):[^\s:]+:()[^\s:]+:(.+)$/g,
];
/** As in a connection string or an address's query. */
const INNER_SETTING = /(?<![\w.-])([\w.-]{1,80})=(?:"([^"]*)"|([^\s;&"']+))/g;

/** `source` is what the masks call the file. */
export function valuesOfFile(text: string, source: string): ClosedValue[] {
  const lines = text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  const read = lines.map((line) => ({
    line,
    settings: settingsIn(line.replace(COMMENT_START, "")),
  }));
  const said = read.filter(({ line }) => !COMMENT_START.test(line) && /\w/.test(line));
  const isConfig = said.filter(({ settings }) => settings.length > 0).length >= said.length / 3;
  // The rest of Terraform's state is the names and ids that its commands print and take.
  const isWanted = ([name, value]: Setting) =>
    !/\.tfstate/.test(source) || /^(result|value)$/.test(name) || isSecretSetting(name, value);

  return read.flatMap(({ line, settings }) => {
    const values = settings.filter(isWanted).flatMap((one) => valuesOfSetting(one, source));
    if (line.startsWith("-----") || (isConfig && settings.length > 0)) return values;
    const mask = `[a line from ${source}]`;
    const bare = bareValue(line.replace(/^- /, ""));
    if (said.length === 1 && /^\S+$/.test(line)) return formsOf(bare, mask, true);
    if (/\.tfstate/.test(source)) return values;
    const isWhole = !isConfig && line.length >= SHORTEST_LINE && /[\p{L}\p{N}]{3}/u.test(line);
    const whole = isWhole ? [closedValue(line, mask, false)] : [];
    return [...values, ...whole, ...partsOf(bare, mask, false)];
  });
}

export function valuesOfVariable(name: string, value: string): ClosedValue[] {
  const mask = `[${name} from the environment]`;
  if (isSecretSetting(name, value)) return formsOf(value.trim(), mask, true);
  return [...addressSecrets(value)].flatMap((found) => formsOf(found.value, mask, true));
}

function settingsIn(line: string): Setting[] {
  const others = OTHER_SETTINGS.flatMap((pattern) =>
    [...line.matchAll(pattern)].map(
      ([, key, text = ""]): Setting => [key || "password", bareValue(text)],
    ),
  );
  const isJson = others.length > 0 && line.startsWith('"');
  const [, name, value = ""] = (!isJson && ASSIGNMENT.exec(line)) || [];
  return name ? [[name, bareValue(value)], ...others] : others;
}

/** Without its quotes, a comment or a comma. A quote that does not close starts a value of several lines. */
function bareValue(text: string): string {
  const [, , quoted] = /^(["'`])((?:\\.|(?!\1).)*)/.exec(text.slice(0, LONGEST_VALUE)) ?? [];
  return (quoted ?? text.slice(0, LONGEST_VALUE).replace(/\s#.*|[,;]$/, "")).trim();
}

function valuesOfSetting([name, value]: Setting, source: string): ClosedValue[] {
  if (value.startsWith("-----") && !value.includes("\\n")) return [];
  return formsOf(value, `[${name} from ${source}]`, isSecretSetting(name, value));
}

/** A value, the forms in which programs print it, and the secrets inside it. */
function formsOf(value: string, mask: string, isNamedSecret: boolean): ClosedValue[] {
  const parts = partsOf(value, mask, isNamedSecret);
  const hasLogin = !addressSecrets(value).next().done;
  const isSecret = hasLogin || (isNamedSecret && !isUsualPassword(value));
  const isComputed = /\$[{(]|^\$[A-Z_]+$|^<.*>$/.test(value);
  if (isComputed || !(isSecret || looksRandom(value)) || isUsualPassword(value)) return parts;
  return [...spellingsOf(value, mask, isSecret), ...parts];
}

function partsOf(value: string, mask: string, isNamedSecret: boolean): ClosedValue[] {
  const inner = [...value.matchAll(INNER_SETTING)]
    .map(([, name = "", quoted, plain]): Setting => [name, quoted ?? plain ?? ""])
    .filter(([name, text]) => isSecretSetting(name, text) && !isUsualPassword(text));
  const passwords = [...addressSecrets(value)].map((found) => found.value);
  const runs = value.replace(/\\[nr]/g, " ").match(/[\w+/-]{16,}={0,2}/g) ?? [];
  const pieces = runs.flatMap((run) => [run, ...run.split("/")]);
  return [
    ...[...passwords, ...inner.map(([, text]) => text)].flatMap((text) =>
      spellingsOf(text, mask, true),
    ),
    ...pieces
      .filter((piece) => piece.length >= SHORTEST_LINE && looksRandom(piece))
      .map((piece) => closedValue(piece, mask, isNamedSecret)),
  ];
}

function spellingsOf(value: string, mask: string, isSecret: boolean): ClosedValue[] {
  if (value.length < SHORTEST_SECRET) return [];
  const own = closedValue(value, mask, isSecret);
  const middle = Math.floor(value.length / 2);
  const isHalved = value.length >= SHORTEST_HALVED && /^[\w+/=.-]+$/.test(value);
  const others = [
    attempt(() => JSON.parse(`"${value}"`)),
    JSON.stringify(value).slice(1, -1),
    attempt(() => decodeURIComponent(value)),
    attempt(() => encodeURIComponent(value)),
    ...(own.isSurelySecret ? inBase64(value) : []),
  ].filter((form): form is string => form !== value && form?.length >= SHORTEST_SECRET);
  const halves = isHalved ? [value.slice(0, middle), value.slice(middle)].filter(looksRandom) : [];
  return [
    own,
    ...others.map((form) => ({ ...own, value: form })),
    // A fake token in a test may start as a real one does.
    ...halves.map((half) => closedValue(half, mask, false)),
  ];
}

/** As in an `Authorization` header, where any number of bytes may come before it. */
const inBase64 = (value: string): string[] =>
  [0, 1, 2].map((skipped) => {
    const bytes = Buffer.from(value).subarray(skipped);
    return bytes.toString("base64", 0, bytes.length - (bytes.length % 3));
  });

function closedValue(value: string, mask: string, isSecret: boolean): ClosedValue {
  const isRandom = looksRandom(value);
  return { value, mask, isSurelySecret: isSecret && isRandom, isWords: !isRandom };
}
