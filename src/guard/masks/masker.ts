// Masks the secrets in a text: the values of closed files and of the environment, closed hunks, and well-known shapes.
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { child, entries, parentOf, resolve, startOfText } from "../../shared/disk.ts";
import type { Place } from "../rules/activity.ts";
import { checkoutOf } from "../rules/checkout.ts";
import type { Rules } from "../rules/rules-format.ts";
import { ClosedFiles } from "./closed-files.ts";
import { HUNKS_MASK, replaceClosedHunks } from "./closed-hunks.ts";
import { commitBefore, EXAMPLE_WORD, linesHolding } from "./committed-text.ts";
import { HISTORY_MASK, KnownValues } from "./known-values.ts";
import { SHAPE_MASK, type Span, shapesIn, withMasks } from "./secrets.ts";

const FIXED_MASKS = new RegExp(
  [SHAPE_MASK, HISTORY_MASK, HUNKS_MASK].map(({ source }) => source).join("|"),
);

type Found = Span & { isSurelySecret?: boolean };

export interface MaskerOptions {
  /** The globs that the user has opened for the session. What their files hold is shown. */
  allowed?(): string[];
  /** When the session began. Only what was committed by then counts as committed. */
  began?: number;
}

export class Masker {
  readonly values: KnownValues;
  private readonly place: Place;
  private readonly options: MaskerOptions;
  private readonly began: number;
  private readonly top: string | undefined;
  private readonly published = new Map<string, boolean>();
  private commit: { id?: string } | undefined;
  private examples: string | undefined;
  private opened: { globs: string[]; files: ClosedFiles } | undefined;

  constructor(place: Place, options: MaskerOptions = {}) {
    this.place = place;
    this.options = options;
    this.began = options.began ?? Date.now();
    this.values = new KnownValues(place);
    this.top = checkoutOf(place.cwd)?.top;
  }

  /** Call it before `mask`, once for all the texts of one moment. */
  refresh(rules: Rules, hasRun = false): this {
    this.values.refresh(rules, hasRun);
    this.examples ??= this.examplesOnDisk();
    return this;
  }

  /** `written` gives all that the text's reader has written itself, such as a made-up key in a new test. */
  mask(text: string, written?: () => string): string {
    // Colours may stand inside a value, or before a diff's header.
    const plain = text.includes("\u001b") ? stripVTControlCharacters(text) : text;
    const safe = this.maskPlain(plain, written);
    return safe !== plain || plain === text ? safe : this.maskPlain(text, written);
  }

  /** The masks that a text holds. A shell or `sed` would have their brackets escaped. */
  masksIn(text: string): string[] {
    const { masks } = this.values.current();
    const bracketed = text.replaceAll("\\", "").match(/\[[^[\]\n]{1,400}\]/g) ?? [];
    return bracketed.filter((one) => masks.has(one) || FIXED_MASKS.test(one));
  }

  private maskPlain(whole: string, written?: () => string): string {
    const { root, cwd } = this.place;
    const text = replaceClosedHunks(whole, (name) =>
      [this.top ?? root, cwd].some((base) => this.values.isClosed(resolve(base, name))),
    );
    const found: Found[] = [...this.values.current().find(text), ...shapesIn(text)];
    return found.length > 0 ? withMasks(text, this.stillSecret(found, written)) : text;
  }

  /** Drops the matches that the model wrote itself, or could read from an open file. */
  private stillSecret(all: Found[], written?: () => string): Found[] {
    const found = withoutPartsOfKeys(all);
    const sure = new Set(found.flatMap((one) => (one.isSurelySecret ? one.value : [])));
    const unsure = new Set(found.flatMap(({ value }) => (sure.has(value) ? [] : value)));
    const [open, own] = [this.openedText(), unsure.size > 0 ? written?.() : ""];
    const unwritten = [...unsure].filter((value) => !own?.includes(value));
    const secrets = [...this.unpublished([...sure], true), ...this.unpublished(unwritten, false)];
    const hidden = new Set(secrets.filter((value) => !open.includes(value)));
    return found.filter(({ value }) => hidden.has(value));
  }

  /**
   * Drops the values that are in committed files. With `onlyExamples` only example files count, since a real key may
   * have been committed in source.
   */
  private unpublished(values: string[], onlyExamples: boolean): string[] {
    const keyOf = (value: string) => `${onlyExamples} ${value}`;
    const fresh = values.filter((value) => !this.published.has(keyOf(value)));
    if (fresh.length > 0) {
      const text = this.publishedText(fresh, onlyExamples);
      for (const value of fresh) this.published.set(keyOf(value), text.includes(value));
    }
    return values.filter((value) => !this.published.get(keyOf(value)));
  }

  private publishedText(values: string[], onlyExamples: boolean): string {
    const { top } = this;
    this.commit ??= { id: top && commitBefore(this.began, top) };
    if (!top || !this.commit.id) return this.examples ?? "";
    const oneLiners = values.map((value) => value.trim().split("\n")[0] ?? "");
    return linesHolding(oneLiners, this.commit.id, top, onlyExamples)
      .flatMap(({ file, line }) =>
        (onlyExamples ? this.isExample(file) : !this.values.isClosed(file)) ? line : [],
      )
      .join("\n");
  }

  /** Whether it is an example of a closed file or of a `.env`. `config/default.json` is not one, and may hold a real key. */
  private isExample(file: string): boolean {
    const name = path.basename(file);
    const stem = name.replace(EXAMPLE_WORD, "");
    if (stem === name || this.values.isClosed(file)) return false;
    return /(^|[._-])env($|[._-])/i.test(stem) || this.values.isClosed(child(parentOf(file), stem));
  }

  /** Where nothing is committed, the examples count as they were at first. */
  private examplesOnDisk(): string {
    const folders = new Set([this.place.root, ...this.values.files.map(parentOf)]);
    const files = [...folders].flatMap((folder) =>
      entries(folder).map(({ name }) => child(folder, name)),
    );
    return textOfFiles(files.filter((file) => this.isExample(file)).slice(0, 50));
  }

  private openedText(): string {
    const globs = this.options.allowed?.() ?? [];
    if (globs.length === 0) return "";
    if (this.opened?.globs.length !== globs.length)
      this.opened = { globs, files: new ClosedFiles(globs, [], this.place) };
    return textOfFiles(this.opened.files.list().slice(0, 200));
  }
}

/** A match inside a certain secret is masked with it, so git need not be asked about that match. */
function withoutPartsOfKeys(found: Found[]): Found[] {
  let covered = 0;
  const inOrder = found.toSorted(
    (a, b) => a.start - b.start || +!!b.isSurelySecret - +!!a.isSurelySecret,
  );
  return inOrder.filter(({ end, isSurelySecret }) => {
    if (isSurelySecret) covered = Math.max(covered, end);
    return isSurelySecret || end > covered;
  });
}

const textOfFiles = (files: string[]): string => files.map((file) => startOfText(file)).join("\n");
