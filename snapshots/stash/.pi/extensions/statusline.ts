// Replaces Pi's footer with the model, how full its context is, what this branch of the session has cost,
// the folder, the git branch and the other extensions' statuses. Delete this file to get Pi's own footer back.
import { homedir } from "node:os";
import { sep } from "node:path";
import {
  calculateContextTokens,
  type ExtensionAPI,
  type ExtensionContext,
  type SessionEntry,
} from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";

const WARNING_PERCENT = 70;
const ERROR_PERCENT = 90;
const SEPARATOR = " · ";

interface Totals {
  /** The last session entry that is counted. */
  leafId: string | null;
  cost: number;
  /** The context's size at the last reply. Unknown between a compaction and the next reply. */
  tokens: number | undefined;
  /** Who gave that reply. A virtual model has the window of the model that it routed to. */
  reply?: { provider: string; model: string };
}

const NOTHING: Totals = { leafId: null, cost: 0, tokens: 0 };

export default function (pi: ExtensionAPI) {
  let sessionName: string | undefined;
  pi.on("session_info_changed", ({ name }) => {
    sessionName = name;
  });

  pi.on("session_start", (_event, ctx) => {
    let totals = NOTHING;
    const cwd = ctx.sessionManager.getCwd();
    const folder = (cwd + sep).startsWith(homedir() + sep)
      ? `~${cwd.slice(homedir().length)}`
      : cwd;
    sessionName = ctx.sessionManager.getSessionName();
    ctx.ui.setFooter((tui, _theme, footer) => ({
      dispose: footer.onBranchChange(() => tui.requestRender()),
      invalidate() {},
      render(width) {
        totals = catchUp(totals, ctx.sessionManager);
        const { theme } = ctx.ui;
        const reply = ctx.model?.api === "pi-virtual" ? totals.reply : undefined;
        const routed = reply && ctx.modelRegistry.find(reply.provider, reply.model);
        const thinking = ctx.model?.reasoning ? ` ${ctx.thinkingLevel}` : "";
        const route = routed ? ` → ${routed.id}` : "";
        const where = [folder, footer.getGitBranch(), sessionName];
        const statuses = [...footer.getExtensionStatuses()].sort(([a], [b]) => a.localeCompare(b));
        const items = [
          theme.fg("accent", ctx.model?.id ?? "no model") + theme.fg("muted", thinking + route),
          contextUse(totals.tokens, (routed ?? ctx.model)?.contextWindow, ctx),
          theme.fg("muted", `$${totals.cost.toFixed(3)}${isSubscription(ctx) ? " (sub)" : ""}`),
          ...where.flatMap((text) => (text ? theme.fg("muted", text) : [])),
          ...statuses.map(([, status]) => status.replace(/\s+/g, " ").trim()),
        ];
        return wrap(items.filter(Boolean), theme.fg("dim", SEPARATOR), width);
      },
    }));
  });
}

/** Pi draws the footer on every frame, so this reads only new entries. ctx.getContextUsage() reads them all. */
function catchUp(counted: Totals, session: ExtensionContext["sessionManager"]): Totals {
  const added: SessionEntry[] = [];
  let entry = session.getLeafEntry();
  while (entry && entry.id !== counted.leafId) {
    added.push(entry);
    entry = entry.parentId ? session.getEntry(entry.parentId) : undefined;
  }
  // Reaching the root means that the user moved to another branch, and `added` is the whole of it.
  return added.reduceRight(count, entry ? counted : NOTHING);
}

function count(totals: Totals, entry: SessionEntry): Totals {
  // Replies, tool results, compactions, branch summaries and child agents can all carry a cost.
  const source = entry.type === "message" ? entry.message : entry;
  const usage = "usage" in source ? source.usage : undefined;
  let { tokens, reply } = totals;
  if (entry.type === "compaction") tokens = undefined;
  if (entry.type === "message" && entry.message.role === "assistant") {
    // A failed or cancelled reply reports no tokens.
    tokens = calculateContextTokens(entry.message.usage) || tokens;
    if (!["error", "aborted"].includes(entry.message.stopReason)) reply = entry.message;
  }
  return { leafId: entry.id, cost: totals.cost + (usage?.cost.total ?? 0), tokens, reply };
}

/** As in Pi's own footer. Kimi Coding is a subscription that uses a key. */
function isSubscription({ model, modelRegistry: models }: ExtensionContext): boolean {
  if (model?.provider === "kimi-coding") return true;
  const oauth = model && models.getProvider(model.provider)?.auth.oauth;
  return !!oauth?.isSubscription && !!model && models.isUsingOAuth(model);
}

function contextUse(tokens: number | undefined, window = 0, { ui }: ExtensionContext): string {
  if (tokens === undefined || !window) return ui.theme.fg("muted", "context ?");
  const percent = Math.round((100 * tokens) / window);
  const colour =
    percent >= ERROR_PERCENT ? "error" : percent >= WARNING_PERCENT ? "warning" : "muted";
  return ui.theme.fg(colour, `context ${percent}%`);
}

/** A narrow terminal gets more lines, not fewer items: "guard on" must not be what is cut. */
function wrap(items: string[], separator: string, width: number): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const joined = `${lines.at(-1)}${separator}${item}`;
    if (lines.length > 0 && visibleWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(truncateToWidth(item, width, "…"));
  }
  return lines;
}
