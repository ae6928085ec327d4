// Format 1 of a link's fragment is `#v=1&name=NAME&text=TEXT`, percent-encoded. The text comes last, and only it is needed.
// With `practice=1`, it opens as questions to answer.

import type { TextFile } from "./store";

function linkTo({ name, text }: TextFile, isPractice: boolean): string {
  // Chat programs cut a link short at a closing bracket or a final stop.
  const encode = (part: string) =>
    encodeURIComponent(part).replace(
      /[().!*']/g,
      (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  return `${location.href.split("#")[0]}#v=1${isPractice ? "&practice=1" : ""}&name=${encode(name)}&text=${encode(text)}`;
}

/** Gives what to tell the user. */
export async function copyLink(file: TextFile, isPractice = false): Promise<string | undefined> {
  const imports = /^\s*import\b/im.test(file.text)
    ? " It does not hold the files that this one imports."
    : "";
  try {
    await navigator.clipboard.writeText(linkTo(file, isPractice));
    return `The link is copied.${imports}`;
  } catch {
    prompt(`Copy this link.${imports}`, linkTo(file, isPractice));
    return undefined;
  }
}

/** `+` is a plus, and a `%` that starts no escape is the language's `mod`. */
const decode = (part: string) => part.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);

export function fileInLink(fragment: string): (TextFile & { isPractice: boolean }) | undefined {
  const [, before, text] = /^#((?:[^&]*&)*?)text=(.*)$/s.exec(fragment) ?? [];
  const fields = new Map(
    (before ?? fragment.slice(1)).split("&").map((field) => field.split("=") as [string, string | undefined]),
  );
  if ((fields.get("v") ?? "1") !== "1")
    throw new Error("This link comes from a later release of the page. Open it there.");
  if (text === undefined) return undefined;
  try {
    return {
      name: fileName(decode(fields.get("name") ?? "")),
      text: decode(text),
      isPractice: fields.get("practice") === "1",
    };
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
