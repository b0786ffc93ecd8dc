// The values worth masking in a closed file, and in the environment.
import { bareValue, type Setting, settingsLines } from "./closed-settings.ts";
import { isSecretSetting, isUsualPassword, looksRandom, SHORTEST_SECRET } from "./ordinary.ts";
import { addressSecrets } from "./secrets.ts";
import { type ClosedValue, closedValue, spellingsOf } from "./spellings.ts";

const SHORTEST_LINE = 16;

/** As in a connection string, a list of options or an address's query. */
const INNER_SETTING = /(?<![\w.-])([\w.-]{1,80})=(?:"([^"]*)"|([^\s;&"']+))/g;
/** Another variable, a command's output, or a blank to fill in. */
const COMPUTED = /^(\$[A-Z_]+|\$\{\w+\}|\$\(.*\)|<.*>)$/;

/** `source` is what the masks call the file. */
export function valuesOfFile(text: string, source: string): ClosedValue[] {
  const maskOf = (name: string) =>
    `[${name} from ${source.replaceAll("[", "(").replaceAll("]", ")")}]`;
  const lines = settingsLines(text);
  if (source.includes(".tfstate"))
    return lines.flatMap(({ settings }) =>
      settings.flatMap((one) => valuesOfState(one, maskOf(one[0]))),
    );

  const said = lines.filter(({ line, isComment }) => !isComment && /\w/.test(line));
  const isConfig = said.filter(({ settings }) => settings.length > 0).length >= said.length / 3;
  return lines.flatMap(({ line, settings }) => {
    const values = settings.flatMap(([name, value]) =>
      formsOf(value, maskOf(name), isSecretSetting(name, value)),
    );
    if (line.startsWith("-----") || (isConfig && settings.length > 0)) return values;
    const mask = maskOf("a line");
    if (said.length === 1 && /^\S+$/.test(line)) return formsOf(bareValue(line), mask, true);
    const isProse = !isConfig && line.length >= SHORTEST_LINE && /[\p{L}\p{N}]{3}/u.test(line);
    const isWhole = isProse || (/^\S{8,}$/.test(line) && looksRandom(line));
    const whole = isWhole ? [closedValue(line, mask, false)] : [];
    return [...values, ...whole, ...secretsInside(line, mask), ...randomPieces(line, mask, false)];
  });
}

export function valuesOfVariable(name: string, value: string): ClosedValue[] {
  const mask = `[${name} from the environment]`;
  return isSecretSetting(name, value)
    ? formsOf(value.trim(), mask, true)
    : secretsInside(value, mask);
}

/** The rest of Terraform's state is the names and ids that its commands print and take. */
function valuesOfState([name, value]: Setting, mask: string): ClosedValue[] {
  const isSecret = isSecretSetting(name, value);
  return isSecret || /^(result|value)$/.test(name)
    ? formsOf(value, mask, isSecret)
    : secretsInside(value, mask);
}

/** A value, and what of it a program may print alone. */
function formsOf(value: string, mask: string, isNamedSecret: boolean): ClosedValue[] {
  if (value.length < SHORTEST_SECRET || /^-----[A-Z ]+-----$/.test(value)) return [];
  const isSecret = isNamedSecret || !addressSecrets(value).next().done;
  // A list, or a value that some loaders cut at a comment's sign.
  const items =
    isNamedSecret && /[,#]/.test(value) ? value.split(/[,#]/).map((item) => item.trim()) : [];
  const wholes = [
    value,
    ...items,
    ...(isNamedSecret || value.endsWith("=") ? fromBase64(value) : []),
  ];
  return wholes.flatMap((one) => {
    const isWanted = (isSecret || looksRandom(one)) && !COMPUTED.test(one) && !isUsualPassword(one);
    const own = isWanted ? spellingsOf(one, mask, isSecret) : [];
    return [...own, ...secretsInside(one, mask), ...randomPieces(one, mask, isNamedSecret)];
  });
}

/** As Kubernetes and Docker keep theirs. */
function fromBase64(value: string): string[] {
  const text = /^[A-Za-z\d+/]+=*$/.test(value)
    ? Buffer.from(value, "base64").toString("latin1")
    : "";
  return /^[ -~]+\n?$/.test(text) ? [text.trim()] : [];
}

function secretsInside(value: string, mask: string): ClosedValue[] {
  const named = [...value.matchAll(INNER_SETTING)].flatMap(([, name = "", quoted, plain]) => {
    const text = quoted ?? plain ?? "";
    return isSecretSetting(name, text) && !isUsualPassword(text) && !COMPUTED.test(text)
      ? text
      : [];
  });
  const passwords = [...addressSecrets(value)].map((found) => found.value);
  return [...passwords, ...named].flatMap((text) => spellingsOf(text, mask, true));
}

function randomPieces(value: string, mask: string, isSecret: boolean): ClosedValue[] {
  const runs = value.replace(/\\[nr]|:-/g, " ").match(/[\w+/-]{8,}={0,2}/g) ?? [];
  return runs
    .flatMap((run) => (run.includes("/") ? [run, ...run.split("/")] : run))
    .filter((piece) => piece !== value && piece.length >= SHORTEST_SECRET && looksRandom(piece))
    .map((piece) => closedValue(piece, mask, isSecret && piece.length >= SHORTEST_LINE));
}
