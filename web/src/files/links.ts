// Format 1 of a link's fragment is `#v=1&name=NAME&text=TEXT`, percent-encoded. The text comes last, and only it is needed.

import type { TextFile } from "./store";

export function linkTo({ name, text }: TextFile): string {
  // Chat programs cut a link short at a closing bracket or a final stop.
  const encode = (part: string) =>
    encodeURIComponent(part).replace(
      /[().!*']/g,
      (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  return `${location.href.split("#")[0]}#v=1&name=${encode(name)}&text=${encode(text)}`;
}

/** `+` is a plus, and a `%` that starts no escape is the language's `mod`. */
const decode = (part: string) => part.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);

export function fileInLink(fragment: string): TextFile | undefined {
  const [, before, text] = /^#((?:[^&]*&)*?)text=(.*)$/s.exec(fragment) ?? [];
  const fields = new Map(
    (before ?? fragment.slice(1)).split("&").map((field) => field.split("=") as [string, string | undefined]),
  );
  if ((fields.get("v") ?? "1") !== "1")
    throw new Error("This link comes from a later release of the page. Open it there.");
  if (text === undefined) return undefined;
  try {
    return { name: fileName(decode(fields.get("name") ?? "")), text: decode(text) };
  } catch {
    throw new Error("This link is damaged or cut short. Ask for it again.");
  }
}

export function fileName(wish: string): string {
  const stem = wish
    .replace(/\.game$/i, "")
    .replace(/[\p{C}/\\"]/gu, "")
    .trim();
  return `${[...stem].slice(0, 60).join("") || "shared"}.game`;
}
