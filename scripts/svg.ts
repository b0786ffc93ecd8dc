// Draws terminal screens, with their colours, as one SVG that plays them in turn.
export interface Frame {
  /** As `tmux capture-pane -e` prints it. */
  screen: string;
  seconds: number;
}

const CELL = { width: 8.4, height: 18 };
const MARGIN = 14;
const COLOURS = [
  "#6e7681",
  "#ff7b72",
  "#56d364",
  "#e3b341",
  "#79c0ff",
  "#d2a8ff",
  "#56d4dd",
  "#d7dde3",
];
const ESCAPE = new RegExp(`${String.fromCharCode(27)}\\[([\\d;]*)m`);

interface Pen {
  colour?: string;
  bold?: boolean;
  dim?: boolean;
}

function withCode(pen: Pen, code: number): Pen {
  if (code === 0) return {};
  if (code === 1 || code === 2 || code === 22) return { ...pen, bold: code === 1, dim: code === 2 };
  const isColour = (code >= 30 && code <= 39) || (code >= 90 && code <= 97);
  return isColour ? { ...pen, colour: COLOURS[code % 10] } : pen;
}

function draw(screen: string): string {
  let pen: Pen = {};
  const rows = screen.split("\n").map((line, row) => {
    let column = 0;
    // Split leaves the codes at the odd places.
    const spans = line.split(ESCAPE).map((part, index) => {
      if (index % 2) pen = part.split(";").map(Number).reduce(withCode, pen);
      if (index % 2) return "";
      const x = MARGIN + (column + part.search(/\S|$/)) * CELL.width;
      column += [...part].length;
      const style = [
        pen.colour && ` fill="${pen.colour}"`,
        pen.bold && ' font-weight="bold"',
        pen.dim && ' fill-opacity=".6"',
      ];
      const text = part
        .trim()
        .replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`)
        .replaceAll(" ", "\u00a0");
      return (
        part.trim() && `<tspan x="${x.toFixed(1)}"${style.filter(Boolean).join("")}>${text}</tspan>`
      );
    });
    return spans.some(Boolean)
      ? `<text y="${MARGIN + (row + 0.8) * CELL.height}">${spans.join("")}</text>`
      : "";
  });
  return rows.join("");
}

/** Where animation is not shown, the last frame is. */
export function toSvg(title: string, frames: Frame[], columns: number, rows: number): string {
  const total = frames.reduce((sum, frame) => sum + frame.seconds, 0);
  let elapsed = 0;
  const groups = frames.map(({ screen, seconds }, index) => {
    const times = [0, elapsed / total, (elapsed + seconds) / total]
      .map((time) => time.toFixed(4))
      .join(";");
    elapsed += seconds;
    const play = `<animate attributeName="opacity" values="0;1;0" keyTimes="${times}" calcMode="discrete" dur="${total}s" repeatCount="indefinite"/>`;
    return `<g opacity="${Number(index === frames.length - 1)}">${play}${draw(screen)}</g>`;
  });
  const size = `width="${Math.ceil(columns * CELL.width + 2 * MARGIN)}" height="${rows * CELL.height + 2 * MARGIN}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} fill="${COLOURS[7]}" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="14">`,
    `<title>${title}</title><rect ${size} rx="8" fill="#0d1117"/>`,
    ...groups,
    "</svg>\n",
  ].join("\n");
}
