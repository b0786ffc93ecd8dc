// Finds credentials in text by their shape.
import { hasMasker, masked } from "../../shared/masked.ts";
import { isPlaceholder, isUsualPassword, looksRandom, SHORTEST_SECRET } from "./ordinary.ts";
import { TOKEN_SHAPES } from "./token-shapes.generated.ts";

export interface Secret {
  /** Such as "a GitHub token". Safe to show. */
  kind: string;
  line: number;
  /** Never show this. */
  value: string;
}

/** A part of a text that is to be masked. */
export interface Span {
  start: number;
  end: number;
  value: string;
  mask: string;
}

/** With those that secretlint lacks. Many providers' keys start with `sk-`. */
const TOKENS: [string, RegExp][] = [
  ...TOKEN_SHAPES,
  ["Google", /AIza[\w-]{35}/],
  ["signed", /eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,}/],
  ["API", /sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z\d]{16})[\w-]{20,}/],
];
const ANY_TOKEN = new RegExp(TOKENS.map(([, { source }]) => `(${source})`).join("|"), "g");
const SHORTEST_TOKEN = 20;

/** To its end, or as far as a key that is cut off could reach. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----(?:BEGIN|END)).){0,20000}/gs;
/** Whatever a diff, a search or a log puts around each line. The first choice passes over an escaped line break. */
const KEY_LINE = /\\[nr]|[A-Za-z\d/][A-Za-z\d+/]{1,200}={0,2}/g;
const FULL_KEY_LINE = 40;
const ADDRESS_LOGIN = /:\/\/([^\s:@/"'`]{0,200})(?::([^\s/"'`]{1,300}))?@/g;
const NAMED_SECRET =
  /(?:(?:api[_-]?key|secret|token|password|access[_-]?key)["']?[ \t]{0,4}[:=][ \t]{0,4}["']?|Bearer |Authorization: (?:Basic|token) )(?=[\w+/=-]{0,80}\d)(?=[\w+/=-]{0,80}[a-z\d]{16})([\w+/=-]{20,200})(?![\w(.])/gi;

export const SHAPE_MASK = /\[secret: (\S+ token|private key|password in a URL|password or key)\]/;

/** The password of each address in a text, or a token in the place of its user. */
export function* addressSecrets(text: string): Generator<{ value: string; end: number }> {
  for (const { 0: whole, 1: user = "", 2: password = "", index } of text.matchAll(ADDRESS_LOGIN)) {
    const isVariable = /^[$<{%[(#]([{(a-z_]|$)/i.test(password) && !/\d.*\d/.test(password);
    if (user.length >= SHORTEST_TOKEN && /^[\w-]+$/.test(user) && looksRandom(user))
      yield { value: user, end: index + 3 + user.length };
    if (password && !isVariable && !isUsualPassword(password))
      yield { value: password, end: index + whole.length - 1 };
  }
}

/** Each line stands alone, since keys of one kind start alike. */
function* privateKeyLines(text: string): Generator<{ value: string; end: number }> {
  for (const { 0: key, index } of text.includes("PRIVATE KEY") ? text.matchAll(PRIVATE_KEY) : []) {
    const isWhole = text.startsWith("-----END", index + key.length);
    const runs = [...key.matchAll(KEY_LINE)].filter(([run]) => !run.startsWith("\\"));
    const isFull = ([run]: RegExpExecArray) => run.length >= FULL_KEY_LINE && looksRandom(run);
    const lines = runs.filter(isFull);
    // The last line is shorter.
    const rest = isWhole && lines.length > 0 ? runs.slice(runs.findLastIndex(isFull) + 1) : [];
    const short = rest.filter(([run]) => run.endsWith("=") || looksRandom(run));
    for (const { 0: value, index: at } of [...lines, ...short])
      yield { value, end: index + at + value.length };
  }
}

/** They may overlap. The first that starts at a place names it. */
export function shapesIn(text: string): (Span & { kind: string })[] {
  const spans: (Span & { kind: string })[] = [];
  const add = (kind: string, value: string, end: number) => {
    if (isPlaceholder(value)) return;
    spans.push({ start: end - value.length, end, value, kind, mask: `[secret: ${kind}]` });
  };
  for (const { value, end } of privateKeyLines(text)) add("private key", value, end);
  for (const match of text.matchAll(ANY_TOKEN)) {
    const { 0: token, index } = match;
    // In JSON, the `n` of an escaped line break may come first.
    const isInWord = /(?<!\\)[a-z]$/i.test(text.slice(Math.max(index - 2, 0), index));
    const [issuer] = TOKENS[match.indexOf(token, 1) - 1] ?? [];
    if (!isInWord && token.length >= SHORTEST_TOKEN)
      add(`${issuer} token`, token, index + token.length);
  }
  for (const { value, end } of addressSecrets(text))
    if (value.length >= SHORTEST_SECRET) add("password in a URL", value, end);
  for (const { 0: whole, 1: value = "", index } of text.matchAll(NAMED_SECRET))
    if (looksRandom(value)) add("password or key", value, index + whole.length);
  return spans;
}

export function findSecrets(text: string): Secret[] {
  let line = 1;
  let counted = 0;
  const spans = withoutOverlaps(shapesIn(text));
  const firsts = spans.filter(({ kind, start }, at) => {
    const before = spans[at - 1];
    const followsKey = kind === "private key" && before?.kind === kind;
    return !followsKey || text.slice(before.end, start).includes("-----");
  });
  return firsts.map(({ start, kind, value }) => {
    line += text.slice(counted, start).split("\n").length - 1;
    counted = start;
    return { kind: `${/^([aeio]|npm)/i.test(kind) ? "an" : "a"} ${kind}`, value, line };
  });
}

/** In order. Spans that overlap become one, with the mask of the first, or of the longest that starts there. */
function withoutOverlaps<One extends Span>(spans: One[]): One[] {
  const apart: One[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = apart.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else apart.push({ ...span });
  }
  return apart;
}

export function withMasks(text: string, spans: Span[]): string {
  let safe = "";
  let copied = 0;
  for (const { start, end, mask } of withoutOverlaps(spans)) {
    safe += text.slice(copied, start) + mask;
    copied = end;
  }
  return safe + text.slice(copied);
}

/** By the guard's masker, which also knows the closed files' values. Where no guard runs, by shape alone. */
export const maskSecrets = (text: string): string =>
  hasMasker() ? masked(text) : withMasks(text, shapesIn(text));
