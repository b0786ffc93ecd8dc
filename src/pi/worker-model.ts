// Proposes the model for workers: the next tier down in the strong model's own family.
// Pi's catalog lists only models that call tools, but gives no date and no purpose. Those are read from the id.
import type { PiModel } from "./available-models.ts";

/** Less of a saving is not worth a weaker model. */
const MOST_OF_PRICE = 0.6;
const SMALLEST_WINDOW = 100_000;
const AMPLE = { window: 200_000, output: 32_000 };
const FEWEST_BILLIONS = 30;

/** Words that mark a model as made for other work, cut down, on trial, or served slowly. */
const UNFIT =
  /^(audio|voice|speech|realtime|live|tts|omni|image|vision|vl|ocr|embed\w*|\w*guard|search|research|robotics|computer|translate|chat|cyber|legal|healthcare|nano|micro|tiny|lite|preview|exp|alpha|beta|batch|spot|flex|free|contributor)$/;

/** None if no model is fit: workers then run on their parent's. */
export function proposeWorker(strong: PiModel, models: PiModel[]): PiModel | undefined {
  const own = identify(strong);
  const family = models.map(identify).filter((one) => one.family === own.family);
  const newWords = (one: Identity) => one.words.filter((word) => !own.words.includes(word));
  const fit = family.filter(
    (one) =>
      isCheaper(one.model, strong) &&
      isCapable(one.model, strong) &&
      isCurrent(one, own, family) &&
      !newWords(one).some(isUnfit),
  );
  // One that only adds to the id of another, as `-fast` does, is the same model at a higher price.
  const plain = fit.filter(
    (one) =>
      !fit.some(
        (base) => one.id.startsWith(`${base.id}-`) && newWords(one).length > newWords(base).length,
      ),
  );
  // An alias may stand for an older model, so it comes after those of the strong one's generation.
  const generation = ({ version }: Identity) =>
    version === undefined ? Math.floor(own.version ?? Infinity) - 0.5 : Math.floor(version);
  return plain.sort(
    (a, b) =>
      generation(b) - generation(a) ||
      b.model.price - a.model.price ||
      (b.version ?? 0) - (a.version ?? 0) ||
      Number(a.isDated) - Number(b.isDated),
  )[0]?.model;
}

function isCurrent(one: Identity, strong: Identity, family: Identity[]): boolean {
  const { version, line } = one;
  // With neither version nor date, it is an alias that the provider keeps current, or older than reasoning.
  if (version === undefined)
    return !one.isDated && (one.model.reasoning || strong.version === undefined);
  const isReplaced = family.some((other) => other.line === line && (other.version ?? 0) > version);
  return !isReplaced && version > (strong.version ?? 0) - 1;
}

/** A price of nothing is as often an unknown price as a low one. */
const isCheaper = (model: PiModel, strong: PiModel): boolean =>
  model.price > 0 &&
  model.price <= strong.price * MOST_OF_PRICE &&
  model.inputPrice <= strong.inputPrice &&
  // Most of what an agent sends, it has sent before.
  (model.caches || !strong.caches);

const isCapable = (model: PiModel, strong: PiModel): boolean =>
  (model.reasoning || !strong.reasoning) &&
  model.contextWindow >=
    Math.max(SMALLEST_WINDOW, Math.min(AMPLE.window, strong.contextWindow / 2)) &&
  model.maxTokens >= Math.min(AMPLE.output, strong.maxTokens);

/** After a colon comes a gateway's special way to serve a model. */
const isUnfit = (word: string): boolean =>
  UNFIT.test(word) ||
  word.startsWith(":") ||
  Number(/^[er]?([\d.]+)b$/.exec(word)?.[1]) < FEWEST_BILLIONS;

type Identity = ReturnType<typeof identify>;

/** `p/us.lab.name-large-4-5-20250101` is of the family `p/us.lab.name`, the line `name large` and version 4.5. */
function identify(model: PiModel) {
  const name = model.name.toLowerCase();
  const start = name.lastIndexOf("/") + 1;
  const dated = name.slice(start).replace(/-v\d+:\d+$/, "");
  const id = dated.replace(/[-@](\d{4}-\d\d-\d\d|\d\d-\d{4}|\d{4,})(?![\da-z])/g, "");
  // Some providers write 4.5 as 4-5 or 4p5. A number before b is a size.
  const number = /(?<![\d.])(\d{1,2})(?:[.p-](\d)(?![\d.]*b))?(?![\d.]*b|\d)/.exec(id);
  return {
    model,
    id,
    // The provider, the region and the lab are part of it, so a worker's requests go where the strong model's do.
    family: name.slice(0, start) + (/^[^-\d]*(?=[-\d])/.exec(id)?.[0] ?? ""),
    line: id
      .replace(number?.[0] ?? "", "")
      .match(/[a-z\d]+/g)
      ?.join(" "),
    version: number ? Number(`${number[1]}.${number[2] ?? 0}`) : undefined,
    words: id.split(/[-_]|(?=:)/),
    isDated: id !== dated,
  };
}
