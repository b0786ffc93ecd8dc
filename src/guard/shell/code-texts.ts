// Tells the strings of inline code that are only text from those that may name a file to open.

/** These print, compare or store their arguments. */
const TAKES_TEXT =
  /^(print(ln|f)?|puts|log|error|warn|replace(All)?|str_replace|g?subn?|write|write_?lines|write_text|includes|contains|(starts|ends)_?with|count|r?find|index(Of)?|r?split|search|match|test)$/i;
/** Their first argument is a file, and the rest is text. */
const WRITES_TEXT = /^((write|append)File(Sync)?|file_put_contents)$/;
const CODE_TOKEN = /(\w*)\(|[),]|§\d+§|\b[a-z_]\w*\b(?![.(])/gi;
const COMPARED = /§\d+§(?=\s*([=!]==?|(not )?in\b))|(?<=[=!]= ?|\+= ?)§\d+§/g;
const HOLDS_STRING = /^[ \t]*(?:const |let |var )?\$?(\w+) *= *§\d+§(?= *(;|$))/gm;

/** In `code` each string is a number between § signs. Those that are only text are left out. */
export function withoutTexts(code: string): string {
  const calls: { name: string; isText: boolean }[] = [];
  const rest = code
    .replace(COMPARED, "")
    .replace(CODE_TOKEN, (token, name: string | undefined, at: number, all: string) => {
      const call = calls.at(-1);
      if (name !== undefined) calls.push({ name, isText: TAKES_TEXT.test(name) });
      else if (token === ")") calls.pop();
      else if (token === "," && call) call.isText ||= WRITES_TEXT.test(call.name);
      // Ruby and Perl call without brackets, as in `File.read name`.
      else if (call?.isText && !/\w $/.test(all.slice(Math.max(at - 2, 0), at))) return "";
      return token;
    });
  // A variable that is named nowhere else was used only as text.
  return rest.replace(HOLDS_STRING, (line, name) =>
    rest.split(new RegExp(`\\b${name}\\b`)).length > 2 ? line : "",
  );
}
