// A dialog for text that is too long for Pi's own: it scrolls, and its choices stay on the screen.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type KeyId, matchesKey, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { tell } from "../shared/command.ts";

const REFRESH_MS = 500;
/** Rows left for the title, the choices, the footer and a little of the transcript. */
const OTHER_ROWS = 12;

/** The first option is selected at the start, so make it the safe one. Escape gives undefined. */
export function choose(
  ctx: ExtensionContext,
  title: string,
  text: string,
  options: string[],
): Promise<string | undefined> {
  return ctx.mode === "tui"
    ? page(ctx, title, () => text, options)
    : ctx.ui.select(`${title}\n\n${text}`, options, { signal: ctx.signal });
}

/** Shows text that may change, until the user closes it. */
export async function watch(
  ctx: ExtensionContext,
  title: string,
  read: () => string,
): Promise<void> {
  if (ctx.mode === "tui") await page(ctx, title, read, ["Close"]);
  else tell(ctx, read());
}

function page(
  ctx: ExtensionContext,
  title: string,
  read: () => string,
  options: string[],
): Promise<string | undefined> {
  return ctx.ui.custom<string | undefined>((tui, theme, _keys, done) => {
    let text = read();
    let top = 0;
    let selected = 0;
    const height = () => Math.max(3, tui.terminal.rows - OTHER_ROWS);
    const timer = setInterval(() => {
      text = read();
      tui.requestRender();
    }, REFRESH_MS);

    return {
      dispose: () => clearInterval(timer),
      invalidate() {},
      handleInput(key: string) {
        const is = (...names: KeyId[]) => names.some((name) => matchesKey(key, name));
        if (is("escape", "ctrl+c")) done(undefined);
        else if (is("enter")) done(options[selected]);
        else if (is("left", "right", "tab"))
          selected = (selected + (is("left") ? options.length - 1 : 1)) % options.length;
        else if (is("up", "down")) top += is("up") ? -1 : 1;
        else if (is("pageUp", "pageDown", "space")) top += is("pageUp") ? -height() : height();
        tui.requestRender();
      },
      render(width: number) {
        // As plain text: Markdown or an escape code could hide part of what is being signed.
        const lines = wrapTextWithAnsi(text.replace(/[^\P{Cc}\n]/gu, " "), Math.max(1, width - 2));
        top = Math.max(0, Math.min(top, lines.length - height()));
        const shown = lines.slice(top, top + height());
        const scrollHint =
          shown.length < lines.length
            ? `↑↓ space scroll (${top + shown.length} of ${lines.length} lines) · `
            : "";
        const choices = options.map((option, index) =>
          index === selected ? theme.fg("accent", theme.bold(`[${option}]`)) : ` ${option} `,
        );
        const hints = theme.fg(
          "dim",
          `${scrollHint}${options.length > 1 ? "←→ choose · " : ""}enter · esc`,
        );
        const body = [
          theme.fg("accent", theme.bold(title)),
          "",
          ...shown,
          "",
          choices.join("  "),
          hints,
        ];
        const rule = theme.fg("border", "─".repeat(width));
        return [rule, ...body.map((line) => truncateToWidth(` ${line}`, width, "…")), rule];
      },
    };
  });
}
