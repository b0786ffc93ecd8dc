// Asks for the models, and whom they are for. Enter keeps them personal, and costs no question of its own.
import { isDeepStrictEqual } from "node:util";
import { log } from "@clack/prompts";
import { readPersonal } from "../../generate/answers/personal.ts";
import { modelId, type Routing } from "../../generate/answers/schema.ts";
import type { PiModel } from "../../pi/available-models.ts";
import { proposeWorker } from "../../pi/worker-model.ts";
import { LOCAL_SETTINGS, MODEL_ROLES } from "../../runtime/shared/settings-format.ts";
import { printable } from "../report/style.ts";
import * as ask from "./ask.ts";
import type { Replies } from "./replies.ts";

type Role = Routing["strong"];

const UNSET = "unset";
const COMMIT = "commit";

export async function askRouting(
  committed: Routing | undefined,
  root: string,
  models: PiModel[],
): Promise<Replies> {
  const own = ownRouting(root);
  const askRoles = (before: Routing, offer?: boolean) =>
    models.length > 0 ? pickRoles(before, models, offer) : typeRoles(before);
  const forTeam = (routing: Routing = {}): Replies => {
    const hidden = MODEL_ROLES.filter((role) => routing[role] && own[role]);
    if (hidden.length > 0)
      log.warn(`For you, your personal settings still override ${hidden.join(" and ")}.`);
    // A personal ceiling needs no window, and a committed one does.
    const local = routing.local?.contextWindow
      ? routing.local
      : routing.local && { model: routing.local.model };
    return { routing: isSet(routing) ? { ...routing, local } : undefined };
  };

  // Whoever changes a team's models may well mean the team's.
  if (committed && (await wantsToCommit())) return forTeam(await askRoles(committed));
  if (!committed) log.info(`Your models go into ${LOCAL_SETTINGS}, which git ignores.`);
  const before = { ...committed, ...own };
  const routing = await askRoles(before, !committed);
  if (!routing) {
    log.info("These go into .pi/settings.json, which is committed and holds for everyone.");
    return forTeam(await askRoles(before));
  }
  const isTyped = models.length === 0 && !isDeepStrictEqual(modelsIn(routing), modelsIn(before));
  if (!committed && isTyped && isSet(routing) && (await wantsToCommit())) return forTeam(routing);

  // A copy of what already holds would hide a later change to it.
  const changed = MODEL_ROLES.filter(
    (role) => !isDeepStrictEqual(settingOf(routing, role), settingOf(before, role)),
  );
  return { personal: Object.fromEntries(changed.map((role) => [role, routing[role]])) };
}

const isSet = (routing: Routing): boolean => Object.values(routing).some(Boolean);
const listOf = (role: Role): string[] => [role ?? []].flat();
const roleOf = (models: string[]) => (models.length === 1 ? models.join() : models);
const modelsIn = ({ strong, cheap }: Routing) => [listOf(strong), listOf(cheap)];
const settingOf = (routing: Routing, role: keyof Routing) =>
  role === "local"
    ? [listOf(routing.local?.model), routing.local?.contextCeiling]
    : listOf(routing[role]);

/** The roles that the user's personal files set. */
function ownRouting(root: string): Routing {
  const { strong, cheap, local } = readPersonal(root).routing;
  return {
    ...(strong && { strong: roleOf(strong.models) }),
    ...(cheap && { cheap: roleOf(cheap.models) }),
    ...(local && { local: { model: roleOf(local.models), contextCeiling: local.contextCeiling } }),
  };
}

async function wantsToCommit(): Promise<boolean> {
  const choice = await ask.select("Whom are the models for?", [
    { value: "me", label: "Just me", hint: `${LOCAL_SETTINGS}, which git ignores` },
    { value: COMMIT, label: "The whole team", hint: "they are committed" },
  ]);
  return choice === COMMIT;
}

async function typeRoles(before: Routing): Promise<Routing> {
  const typed = async (message: string, role: Role) => {
    const [initial] = listOf(role);
    const name = await ask.text(message, {
      initial,
      hint: "provider/id, or Enter to leave it out",
      validate: ask.fits(modelId),
    });
    return name === initial ? role : name || undefined;
  };
  const strong = await typed(
    "Strong model, for judgment (no Pi with models was found)",
    before.strong,
  );
  const cheap =
    strong || before.cheap ? await typed("Cheap model, for workers", before.cheap) : undefined;
  return { ...before, strong, cheap };
}

/** With `offer`, the first question also offers to commit the models. Gives nothing if that is taken. */
async function pickRoles(
  before: Routing,
  models: PiModel[],
  offer = false,
): Promise<Routing | undefined> {
  const inUse = (role: Role) =>
    listOf(role).flatMap((name) => models.filter((model) => model.name === name))[0];
  const byPrice = models.toSorted((a, b) => b.price - a.price);
  const usual = models.find((model) => model.current) ?? byPrice[0];
  const strong = await pick(
    "Strong model, for judgment",
    byPrice,
    before.strong ?? usual?.name,
    offer,
  );
  if (strong === COMMIT) return undefined;

  const chosen = inUse(strong);
  const worker = chosen && proposeWorker(chosen, models);
  const cheap = await pick(
    "Cheap model, for workers",
    byPrice.toReversed(),
    before.cheap ?? worker?.name,
  );

  const locals = models.filter((model) => model.local);
  const model =
    locals.length > 0
      ? await pick("Local model", locals, before.local?.model)
      : before.local?.model;
  const local = inUse(model);
  if (!model || !local?.local) return { strong, cheap, local: model ? before.local : undefined };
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
    local: { model, contextCeiling: Number(ceiling), contextWindow },
  };
}

/** The suggestion comes first, then the ways out. A suggested list is one choice, and stays whole. */
async function pick(
  message: string,
  models: PiModel[],
  suggested: Role,
  offer = false,
): Promise<Role> {
  const choiceOf = (name: string) => {
    const model = models.find((known) => known.name === name);
    const price = model?.price ? `$${model.price} a million tokens out, ` : "";
    return {
      value: name,
      label: printable(name),
      hint: model && `${price}${Math.round(model.contextWindow / 1000)}k context`,
    };
  };
  const first = listOf(suggested).join(", ");
  const commit = {
    value: COMMIT,
    label: "Choose for the whole team",
    hint: "the models are then committed",
  };
  const choices = [
    ...(first ? [choiceOf(first)] : []),
    { value: UNSET, label: "Leave it out" },
    ...(offer ? [commit] : []),
    ...models.filter(({ name }) => name !== first).map(({ name }) => choiceOf(name)),
  ];
  const picked = await ask.select(message, choices, first || UNSET);
  if (picked === UNSET) return undefined;
  return picked === first ? suggested : picked;
}
