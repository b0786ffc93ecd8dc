// The part of a report that `--usage` adds.
import type { Usage } from "../../audit/usage/schema.ts";
import { counted } from "../../shared/text.ts";
import { printable } from "./style.ts";

const day = (time?: string): string => time?.slice(0, 10) ?? "never";

export function usageHeadline({ sessions, since }: Usage): string {
  if (sessions === 0) return "Usage: Pi has stored no session of this project";
  return `Usage: ${counted(sessions, "session")}${since ? ` since ${day(since)}` : ""}`;
}

/** Uses, the last day and what it is. A file's tools and commands follow it. The most used come first. */
export function usageRows({ files }: Usage): string[][][] {
  return files
    .toSorted((a, b) => b.uses - a.uses)
    .map(({ path, uses, lastUsed, tools = [], commands = [] }) => [
      [String(uses), day(lastUsed), path],
      ...tools.map((tool) => {
        const rate = Math.round((100 * tool.failures) / tool.uses);
        const failed = tool.failures > 0 ? `, ${tool.failures} failed (${rate}%)` : "";
        return [String(tool.uses), day(tool.lastUsed), `  tool ${tool.name}${failed}`];
      }),
      ...commands.map((command) => [
        String(command.uses),
        day(command.lastUsed),
        `  /${command.name}`,
      ]),
    ]);
}

export function ruleRows({ guard }: Usage): string[][] {
  return guard.map(({ rule, blocks, asks, allowed, lastUsed }) => {
    const parts = [
      blocks > 0 && `${blocks} blocked`,
      asks > 0 && `${asks} asked, ${allowed} allowed`,
    ];
    return [String(blocks + asks), day(lastUsed), `${rule} (${parts.filter(Boolean).join(", ")})`];
  });
}

export function usageText(usage: Usage, listed: (lines: string[]) => string[]): string {
  // `harness pge` leaves its children's record, and no session.
  const isEmpty = usage.sessions === 0 && usage.files.every(({ uses }) => uses === 0);
  if (isEmpty) return `${usageHeadline(usage)}.`;
  const line = ([uses = "", last = "", what = ""]: string[]) =>
    `${uses.padStart(7)}  ${last.padEnd(10)}  ${printable(what)}`;
  return [
    usageHeadline(usage),
    line(["uses", "last", "file"]),
    ...listed(usageRows(usage).map((rows) => rows.map(line).join("\n"))),
    ...(usage.guard.length > 0
      ? ["", line(["times", "last", "rule of the guard"]), ...ruleRows(usage).map(line)]
      : []),
  ].join("\n");
}
