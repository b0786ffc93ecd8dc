/** The first few of a list, and how many more it has. */
export function some(items: string[], most = 5): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).join(", ") + more;
}
