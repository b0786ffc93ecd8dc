// Reads the settings of a closed file line by line, whatever its format.

export type Setting = [name: string, value: string];

export interface SettingsLine {
  line: string;
  isComment: boolean;
  settings: Setting[];
}

const LONGEST_VALUE = 10_000;
const COMMENT_START = /^(#+|;+|\/\/+ )\s*/;
const ASSIGNMENT =
  /^(?:export |set |\$env:|- )?\s*["']?(?:\/\/\S*:)?([\w.@$-]{1,80})["']?\s*(?:=>?|:(?=\s))\s*([^\s=].*)$/;
/** A name whose value, or list of them, is on the next lines. */
const OPENING = /^["']?([\w.-]{1,80})["']?\s*[:=]\s*([>|][+-]?|\[)?$/;
const OTHER_SETTINGS = [
  // JSON and code
  /(?<![\w.-])([\w.-]{1,80})["']?\s*(?:=>?|:)\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')/g,
  /\bdefine\(\s*["'](\w{1,80})["']\s*,\s*("[^"]*"|'[^']*')/g,
  // YAML in one line
  /[{,] *([\w-]{1,80}): +([^\s,}"']+)(?= *[,}])/g,
  // XML
  /<([\w.:-]{1,80})[^<>]{0,200}>([^<>]+)<\//g,
  /\b(?:key|name)="([\w.:-]{1,80})"\s+value=("[^"]*")/g,
  // .netrc and .pgpass
  /(?:^|\s)(password)\s+([^\s=:]\S*)(?=$|\s+(?:machine|login|account)\s)/g,
  /^[^\s:]+:(?:\d+|\*):[^\s:]+:()[^\s:]+:(.+)$/g,
];

/** Blank lines are left out. */
export function settingsLines(text: string): SettingsLine[] {
  let opened: string | undefined;
  return text
    .split(/[\r\n]+/)
    .flatMap((line) => line.trim() || [])
    .map((line) => {
      const isComment = COMMENT_START.test(line);
      const settings = settingsIn(line.replace(COMMENT_START, ""));
      const opens = OPENING.exec(line)?.[1];
      if (opens || settings.length > 0 || /^[\]}]/.test(line)) opened = opens;
      else if (opened && /^(- )?\S+$/.test(line)) settings.push([opened, bareValue(line)]);
      return { line, isComment, settings };
    });
}

function settingsIn(line: string): Setting[] {
  const others = OTHER_SETTINGS.flatMap((pattern) =>
    [...line.matchAll(pattern)].map(
      ([, key, text = ""]): Setting => [key || "password", bareValue(text)],
    ),
  );
  const isJson = others.length > 0 && line.startsWith('"');
  const [, name, value = ""] = (!isJson && ASSIGNMENT.exec(line)) || [];
  return name ? [...others, [name, bareValue(value)]] : others;
}

/** Without a list's dash, quotes, a comment or a comma. A quote that does not close starts a value of several lines. */
export function bareValue(whole: string): string {
  const text = whole.slice(0, LONGEST_VALUE).replace(/^- /, "");
  const [, , quoted] = /^(["'`])((?:\\.|(?!\1).)*)/.exec(text) ?? [];
  return (quoted ?? text.replace(/\s#.*|[,;]$/, "")).trim();
}
