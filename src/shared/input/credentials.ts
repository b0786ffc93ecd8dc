/** Text in which each URL has lost its user, password and query, any of which may be a token. ssh's user stays. */
export const withoutCredentials = (text: string): string =>
  text
    .replace(/(?<!ssh:)(?<=:)\/\/\S*@/gi, "//")
    .replace(/(?<=ssh:\/\/[^\s:@/]*):\S*@/gi, "@")
    .replace(/(?<=:\/\/[^\s?]*)\?[^\s']*/g, "");
