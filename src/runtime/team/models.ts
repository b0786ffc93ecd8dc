// Chooses the model that a child runs on.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { firstAvailable, nameOfModel, roleSetting, tellOfMissingModels } from "../shared/roles.ts";
import { LOCAL_SETTINGS, MODEL_ROLES } from "../shared/settings-format.ts";
import type { Persona } from "./personas.ts";

/** Gives provider/id. Throws, with the fix, if there is no model that the persona may run on. */
export function chooseModel(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  { name, model, tools }: Persona,
): string {
  const role = MODEL_ROLES.find((known) => known === model);
  const { models, file } = role
    ? roleSetting(pi, ctx, role)
    : { models: model ? [model] : [], file: undefined };
  const found = firstAvailable(ctx, models);
  // A lead's workers may fall back too, and only this Pi can tell the user.
  if (tools?.includes("dispatch")) tellOfMissingModels(pi, ctx);
  if (found) return nameOfModel(found);

  if (role === "local") {
    const lack = models.length > 0 ? `Pi does not have ${models.join(" or ")}` : "none is set";
    throw new Error(
      `${name} needs a local model, and ${lack}. No other model stands in for a local one. Set routing.local in ${file ?? LOCAL_SETTINGS} to one that \`pi --list-models\` shows.`,
    );
  }
  if (model && !role) {
    throw new Error(
      `${name} needs ${model}, which Pi does not have. Log in to its provider. A persona whose model is a role (${MODEL_ROLES.join(", ")}) lets each person choose in ${LOCAL_SETTINGS}.`,
    );
  }
  if (!ctx.model) throw new Error(`${name} has no model to run on. Choose one with /model.`);
  if (models.length > 0) tellOfMissingModels(pi, ctx);
  return nameOfModel(ctx.model);
}
