// Finds credentials in text by their shape. Nothing here needs Pi.
import { hasMasker, masked } from "../shared/masked.ts";
import { isStandIn, isUsualPassword, looksRandom, SHORTEST_SECRET } from "./ordinary.ts";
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
  /** Of a private key, only the first line. */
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

const PRIVATE_KEY =
  /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]){1,40})([\w+/=]{20,})(?:(?:\s|\\[nr]){1,40}(?:[\w+/=]{20,}|[\w+/=]+(?=(?:\s|\\[nr]|\+){1,40}-----END)))*/g;
const ADDRESS_LOGIN = /:\/\/([^\s:@/"'`]{0,200})(?::([^\s/"'`]{1,300}))?@/g;
const NAMED_SECRET =
  /(?:(?:api[_-]?key|secret|token|password|access[_-]?key)["']?[ \t]{0,4}[:=][ \t]{0,4}["']?|Bearer |Authorization: (?:Basic|token) )(?=[\w+/=-]{0,80}\d)(?=[\w+/=-]{0,80}[a-z\d]{16})([\w+/=-]{20,200})(?![\w(.])/gi;

export const SHAPE_MASK = /\[secret: [\w -]+\]/;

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

/** They may overlap. The first that starts at a place names it. */
export function shapesIn(text: string): (Span & { kind: string })[] {
  const spans: (Span & { kind: string })[] = [];
  const add = (kind: string, value: string, end: number, start = end - value.length) => {
    if (!isStandIn(value)) spans.push({ start, end, value, kind, mask: `[secret: ${kind}]` });
  };
  for (const { 0: body, 1: first = "", index } of text.includes("PRIVATE KEY")
    ? text.matchAll(PRIVATE_KEY)
    : [])
    add("private key", first, index + body.length, index);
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
    add("password or key", value, index + whole.length);
  return spans;
}

export function findSecrets(text: string): Secret[] {
  let line = 1;
  let counted = 0;
  return withoutOverlaps(shapesIn(text)).map(({ start, kind, value }) => {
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
