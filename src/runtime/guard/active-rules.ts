// Where the guard of this Pi works, and which rules hold there.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Place } from "../../guard/rules/activity.ts";
import type { Rules } from "../../guard/rules/rules-format.ts";
import {
  hasPersonalRules,
  type LayeredRules,
  type Layers,
  layersReader,
} from "../project/layers.ts";
import { guardPlace } from "../project/whereabouts.ts";
import { tell } from "../shared/command.ts";
import { projectRoot } from "../shared/lineage.ts";
import { parseYaml } from "../shared/yaml.ts";
import { allowancesOf } from "./allowances.ts";
import type { GuardStatus } from "./status.ts";

/** What the personal guard has found, where it works in place of the project's. */
export interface PersonalGuard {
  /** Absent: the folder has no harness. */
  project?: string;
  isTrusted: boolean;
  /** The project's guard is loaded, and is of release 0.2 or before. */
  isBesideOlder: boolean;
}

export class ActiveRules {
  private readonly personal: PersonalGuard | undefined;
  private readonly status: GuardStatus;
  private hasPersonalLayer: boolean;
  private knownPlace: Place | undefined;
  private readLayers: (() => LayeredRules) | undefined;

  constructor(personal: PersonalGuard | undefined, status: GuardStatus) {
    this.personal = personal;
    this.status = status;
    this.hasPersonalLayer = !!personal;
  }

  /** For a project's guard, once it knows that the personal one is loaded. */
  addPersonalLayer(): void {
    this.hasPersonalLayer = true;
    this.readLayers = undefined;
  }

  /** In a subfolder, the personal guard gives a project's extensions the root as `ctx.cwd`. */
  place({ sessionManager }: ExtensionContext): Place {
    const [cwd, { personal }] = [sessionManager.getCwd(), this];
    this.knownPlace ??= guardPlace(cwd, personal ? personal.project : projectRoot(cwd), parseYaml);
    return this.knownPlace;
  }

  /** As they are on disk now. */
  read(ctx: ExtensionContext): Rules {
    this.readLayers ??= layersReader(this.place(ctx), this.layers(), parseYaml);
    const { rules, notice } = this.readLayers();
    this.status.show(ctx, !!rules.problem);
    if (rules.problem && this.status.isNew(rules.problem)) ctx.ui.notify(rules.problem, "warning");
    if (notice && this.status.isNew(notice)) tell(ctx, notice, "warning");
    return rules;
  }

  /** With an exception for each path that the user has allowed. */
  lifted(ctx: ExtensionContext): Rules {
    return allowancesOf(ctx).lift(this.read(ctx));
  }

  private layers(): Layers {
    const { project, isTrusted } = this.personal ?? { project: true, isTrusted: true };
    const trust = isTrusted ? "trusted" : "untrusted";
    return {
      project: project ? trust : undefined,
      personal: this.hasPersonalLayer && hasPersonalRules(),
    };
  }
}
