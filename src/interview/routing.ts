import { log } from "@clack/prompts";
import { type Answers, modelId } from "../answers/schema.ts";
import type { PiModel } from "../pi/models.ts";
import * as ask from "./ask.ts";

type Routing = NonNullable<Answers["routing"]>;

const UNSET = "unset";

export async function askRouting(
  before: Routing = {},
  models: PiModel[],
): Promise<Routing | undefined> {
  log.info(
    "Models go into .pi/settings.json, which is committed and holds for everyone.\nLeave them out, and each person's Pi uses its own default.",
  );
  const routing = models.length > 0 ? await pickRoles(before, models) : await typeRoles(before);
  return Object.values(routing).some(Boolean) ? routing : undefined;
}

async function typeRoles(before: Routing): Promise<Routing> {
  const typed = async (message: string, initial: string | undefined) =>
    (await ask.text(message, {
      initial,
      hint: "provider/id, or Enter to leave it out",
      validate: ask.fits(modelId),
    })) || undefined;
  const strong = await typed(
    "Strong model, for judgment (no Pi with models was found)",
    before.strong,
  );
  const cheap =
    strong || before.cheap ? await typed("Cheap model, for workers", before.cheap) : undefined;
  return { ...before, strong, cheap };
}

async function pickRoles(before: Routing, models: PiModel[]): Promise<Routing> {
  const byPrice = models.toSorted((a, b) => b.price - a.price);
  const usual = models.find((model) => model.current) ?? byPrice[0];
  const strong = await pick("Strong model, for judgment", byPrice, before.strong ?? usual?.name);

  // A price of nothing is as often an unknown price as a low one.
  const chosen = models.find((model) => model.name === strong);
  const provider = `${strong?.split("/")[0]}/`;
  const cheaper = byPrice.findLast(
    ({ name, price }) => name.startsWith(provider) && price > 0 && price < (chosen?.price ?? 0),
  );
  const cheap = await pick(
    "Cheap model, for workers",
    byPrice.toReversed(),
    before.cheap ?? cheaper?.name,
  );

  const locals = models.filter((model) => model.local);
  const name =
    locals.length > 0
      ? await pick("Local model", locals, before.local?.model)
      : before.local?.model;
  const local = locals.find((model) => model.name === name);
  if (!local) return { strong, cheap, local: name ? before.local : undefined };
  const { contextWindow } = local;
  const ceiling = await ask.text(
    `Its context ceiling, in tokens (its window is ${contextWindow})`,
    {
      fallback: String(before.local?.contextCeiling ?? Math.floor(contextWindow / 2)),
      validate: (text) =>
        /^\d+$/.test(text) && +text >= 1000 && +text < contextWindow
          ? undefined
          : `Give a number from 1000 to ${contextWindow - 1}.`,
    },
  );
  return {
    strong,
    cheap,
    local: { model: local.name, contextCeiling: Number(ceiling), contextWindow },
  };
}

/** The suggested model comes first, then the way out. */
async function pick(
  message: string,
  models: PiModel[],
  suggested: string | undefined,
): Promise<string | undefined> {
  const choiceOf = (name: string) => {
    const model = models.find((known) => known.name === name);
    const price = model?.price ? `$${model.price} a million tokens out, ` : "";
    return {
      value: name,
      label: name,
      hint: model && `${price}${Math.round(model.contextWindow / 1000)}k context`,
    };
  };
  const others = models
    .filter((model) => model.name !== suggested)
    .map((model) => choiceOf(model.name));
  const choices = [
    ...(suggested ? [choiceOf(suggested)] : []),
    { value: UNSET, label: "Leave it out" },
    ...others,
  ];
  const picked = await ask.select(message, choices, suggested ?? UNSET);
  return picked === UNSET ? undefined : picked;
}
