/**
 * Gives a function that takes a stream's text piece by piece, and returns the lines that each piece ends.
 * It splits on LF only: readline also splits on U+2028, which JSON allows. Of a line it keeps little more than `most`.
 */
export function lineSplitter(most = Number.POSITIVE_INFINITY): (text: string) => string[] {
  let line = "";
  return (text) => {
    const ended: string[] = [];
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) {
        ended.push(line);
        line = "";
      }
      if (line.length <= most) line += piece;
    }
    return ended;
  };
}
