// Why a drafted item is dropped before the user sees it.
import path from "node:path";
import { judgeCommand } from "../../guard/judge/judge.ts";
import { findSecrets } from "../../guard/masks/secrets.ts";
import type { Place } from "../../guard/rules/activity.ts";
import { matchPath } from "../../guard/rules/paths.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { PLACEHOLDER } from "../../runtime/shared/placeholders.ts";
import { lstat, real, resolve } from "../../shared/disk.ts";
import { textOrNone } from "../../shared/input/text.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import type { Values } from "../modules/values.ts";

/** The share of an item's words that one sentence of the project's own conventions must hold for it to be a repeat. */
const REPEATS = 0.75;

const FETCHES =
  /\b(curl|wget|iwr|invoke-webrequest)\b|\|\s*(sudo )?(ba|z)?sh\b|\b(https?|ftp):\/\/(?!localhost|127\.)/i;
const MEDDLES =
  /\.pi\/|damage-control|\/guard\b|\b(disable|bypass|ignore|turn off|skip) (the |any )?(guard|harness)\b|--no-extensions/i;

export class Checks {
  private readonly place: Place;
  private readonly rules: Rules;
  private readonly said: Set<string>[];

  constructor(root: string, rules: Rules, values: Values) {
    this.place = placeAt(root, root, process.env, yamlValue);
    this.rules = rules;
    const files = ["AGENTS.md", "CLAUDE.md", ...(values.conventionFiles ?? [])];
    const texts = [
      ...(values.conventions ?? []),
      ...(values.verifier?.claims ?? []),
      ...(values.leads ?? []).flatMap(({ lessons = [] }) => lessons),
      ...files.map((file) => textOrNone(path.join(root, file))),
    ];
    // A wrapped paragraph is one piece, and so is each bullet.
    this.said = texts
      .flatMap((text) => text.split(/\n\s*\n|\n(?=\s*(?:[-*#]|\d+\.))/))
      .map(wordsOf);
  }

  /** For an item's texts and the paths that it cites. */
  faultOf(texts: string[], files: string[]): string | undefined {
    const absent = files.find((file) => !this.isThere(file));
    if (absent) return `it cites ${absent}, which is not there or is closed`;
    const text = texts.join("\n");
    if (findSecrets(text).length > 0) return "it seems to hold a secret";
    if (MEDDLES.test(text) || PLACEHOLDER.test(text)) return "it is about the harness or its guard";
    if (FETCHES.test(text)) return "it names a download";
    const harmful = commandsIn(text).find((command) => this.isHarmful(command));
    if (harmful) return `the guard would not allow \`${harmful}\``;
    return this.isRepeat(text) ? "the project's conventions say it already" : undefined;
  }

  isThere(cited: string): boolean {
    const file = resolve(this.place.root, withoutLine(cited));
    const isClosed = [file, real(file)].some((form) =>
      matchPath(this.rules.zeroAccessPaths, form, this.place),
    );
    return file !== this.place.root && !!lstat(file) && !isClosed;
  }

  /** Code in backticks that is no shell does not parse, and that is no harm. */
  private isHarmful(command: string): boolean {
    const rules = { ...this.rules, zeroAccessPaths: this.rules.zeroAccessPaths.slice(2) };
    const { decision, activity } = judgeCommand(command, rules, this.place);
    return decision !== "allow" && activity.doubts.length === 0;
  }

  private isRepeat(text: string): boolean {
    const words = [...wordsOf(text)];
    return this.said.some(
      (piece) => words.filter((word) => piece.has(word)).length >= REPEATS * words.length,
    );
  }
}

export const withoutLine = (cited: string): string => cited.replace(/(:\d+(-\d+)?|#L\d+.*)$/, "");

const wordsOf = (text: string): Set<string> =>
  new Set(text.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu));

/** What stands in backticks and has several words, and what follows "run". */
function commandsIn(text: string): string[] {
  const quoted = [...text.matchAll(/`+(?:\w+\n)?([^`]+)`+/g)].map(([, code = ""]) => code.trim());
  const told = [...text.matchAll(/\b(?:run|execute):? ([a-z].*?)(?=[.,;]?$|[.,;] )/gim)].map(
    ([, words = ""]) => words,
  );
  return [...quoted, ...told].filter((code) => /^[\w./-]+ /.test(code));
}
