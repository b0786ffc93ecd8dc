import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type YAMLMap,
} from "yaml";
import type * as z from "zod";
import { FileError, messageOf } from "../errors.ts";
import { yamlSlip } from "../yaml-slip.ts";
import { suggest } from "./suggest.ts";
import { asPiReads } from "./text.ts";

/** Something wrong at a key of a YAML file. The message continues a sentence that starts with the key. */
export interface Problem {
  path: PropertyKey[];
  message: string;
}

const SYNTAX_FIXES: Record<string, string> = {
  DUPLICATE_KEY: "This key is here twice. Keep one.",
  MULTIPLE_DOCS: "A second YAML document starts here. Remove the --- line.",
  TAB_AS_INDENT: "YAML cannot be indented with tabs. Use spaces.",
};

const KINDS: Record<string, string> = {
  string: "text. Put it in quotes",
  array: 'a list. Start each entry with "- "',
  object: "a set of key: value lines",
  record: "a set of key: value lines",
  number: "a number, in digits only",
  int: "a whole number",
  boolean: "true or false",
};

/** Parses and validates one of our YAML formats. Every error names the file, the line and the fix. */
export function parseYaml<Schema extends z.ZodType>(
  text: string,
  file: string,
  schema: Schema,
  check: (value: z.output<Schema>) => Problem[] = () => [],
): z.output<Schema> {
  const lineCounter = new LineCounter();
  const refusal = (found: [offset: number, message: string][]) => {
    const mistakes = found.slice(0, 10).map(([offset, message]) => {
      const { line, col: column } = lineCounter.linePos(offset);
      return { line, column, message };
    });
    return new FileError(file, mistakes);
  };

  const document = parseDocument(asPiReads(text), {
    lineCounter,
    prettyErrors: false,
    merge: true,
  });
  const marker = /^<{7} /m.exec(text);
  if (marker)
    throw refusal([
      [marker.index, "This is a git conflict marker. Settle the conflict, then run again."],
    ]);
  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) {
    const slip = yamlSlip(text);
    if (slip) throw refusal([[slip.offset, `${slip.reason} ${slip.fix}`]]);
    const general = `${syntax.message}. Check the indentation, and put text that has punctuation in quotes.`;
    throw refusal([[syntax.pos[0], SYNTAX_FIXES[syntax.code] ?? general]]);
  }

  const mistakes = dropBlanks(document);
  if (mistakes.length > 0) throw refusal(mistakes);

  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: 100 });
  } catch (error) {
    const alias = /[\s[,]\*\S/.exec(text);
    throw refusal([
      [
        alias ? alias.index + 1 : 0,
        `${messageOf(error)}. Write the value out, or put it in quotes.`,
      ],
    ]);
  }

  const result = schema.safeParse(value ?? {}, { error: explain, jitless: true });
  const problems = result.success ? check(result.data) : result.error.issues.map(toProblem);
  if (result.success && problems.length === 0) return result.data;
  // Under a wrong version, the other problems may be no problems.
  const version = problems.filter(({ path }) => path[0] === "version");
  throw refusal(
    (version.length > 0 ? version : problems).map(({ path, message }) => [
      offsetOf(document, path),
      `${keyName(path)} ${message}`,
    ]),
  );
}

/**
 * `key:` with nothing after it is a key left unanswered, and a bare `-` is a blank line in a list.
 * Gives the blanks that were not meant: `accent: #e0a458`, and an alias inside its own anchor.
 */
function dropBlanks(document: Document): [offset: number, message: string][] {
  const mistakes: [number, string][] = [];
  const isBlank = (node: unknown) => {
    if (!isScalar(node) || node.value !== null) return node === null;
    if (/^\S/.test(node.comment ?? "") && node.range) {
      mistakes.push([
        node.range[0],
        `#${node.comment} is taken for a comment, since it starts with #. Put it in quotes.`,
      ]);
    }
    return true;
  };
  visit(document, {
    Alias(_key, alias, ancestors) {
      if (
        !ancestors.some((node) => isNode(node) && "anchor" in node && node.anchor === alias.source)
      )
        return;
      mistakes.push([
        alias.range?.[0] ?? 0,
        `*${alias.source} refers to itself. Write the value out.`,
      ]);
    },
    Collection(_key, node) {
      if (isMap(node) && node.flow) mistakes.push(...cutAtComma(node));
      if (isSeq(node)) node.items = node.items.filter((item) => !isBlank(item));
      else node.items = node.items.filter((pair) => !isBlank(pair.value));
    },
  });
  return mistakes;
}

/** In `{ ask: Which one, then? }` the text ends at the comma, and the rest would pass for a key left unanswered. */
function cutAtComma({ items }: YAMLMap): [offset: number, message: string][] {
  return items.flatMap(({ key, value }, index): [number, string][] => {
    const before = items[index - 1]?.value;
    const followsText =
      isScalar(before) && before.type === "PLAIN" && typeof before.value === "string";
    if (value !== null || !followsText || !isScalar(key)) return [];
    const message = `Inside { }, a comma ends a text, so "${key.value}" would be lost. Put the whole text in quotes.`;
    return [[key.range?.[0] ?? 0, message]];
  });
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys":
      return `is not a key. ${suggest(issue.keys[0] ?? "", Object.keys((issue.inst as z.ZodObject).shape))}`;
    case "invalid_type":
      return issue.input === undefined
        ? "is missing. Add it."
        : `must be ${KINDS[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `cannot be ${JSON.stringify(issue.input)}. ${suggest(String(issue.input), issue.values.map(String))}`;
    case "invalid_key":
      return issue.issues[0]?.message;
    case "too_small":
      return issue.origin === "number"
        ? `must be at least ${issue.minimum}.`
        : "is empty. Fill it in or remove it.";
    case "too_big":
      return `is over the limit of ${issue.maximum}. Shorten it.`;
    default:
      return undefined;
  }
}

function toProblem(issue: z.core.$ZodIssue): Problem {
  // Of a value that may be text or a map, the mistake is that of the form in which it is written.
  const forms = issue.code === "invalid_union" ? issue.errors : [];
  const inner = forms.flatMap(
    (issues) => issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0] ?? [],
  );
  const [meant] = inner.filter(
    ({ code, path }) =>
      code === "unrecognized_keys" ||
      code === "custom" ||
      (path.length > 0 && typeof path[0] === "string"),
  );
  if (meant) return toProblem({ ...meant, path: [...issue.path, ...meant.path] });
  const unknownKey = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  return { path: [...issue.path, ...unknownKey], message: issue.message };
}

function keyName(path: PropertyKey[]): string {
  const name = path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("");
  return name.replace(/^\./, "") || "The file";
}

/** Where the key is written, or else its nearest parent. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
