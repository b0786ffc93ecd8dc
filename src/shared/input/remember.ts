/** Gives the same answer for the same text without working it out again. Its callers must not change that answer. */
export function remember<Answer>(work: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    if (!answers.has(text)) answers.set(text, work(text));
    return answers.get(text) as Answer;
  };
}
