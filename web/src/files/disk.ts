// Files on the user's own device.

import { fileName } from "./links";
import type { TextFile } from "./store";

/** Browsers store about five million characters for a site. */
const LARGEST_FILE = 2_000_000;

export function download(name: string, content: string, type = "text/plain"): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const stemOf = (name: string) => name.replace(/\.game$/i, "");

export async function readFile(file: File): Promise<TextFile> {
  if (file.size > LARGEST_FILE)
    throw new Error(`${file.name} is larger than 2 MB. The command line can run it.`);
  // Unlike `File.text`, this follows a byte-order mark.
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file);
  });
  if (text.includes("\ufffd") || text.includes("\0")) {
    throw new Error(`${file.name} is not text in UTF-8. Save it again with that encoding.`);
  }
  return { name: fileName(file.name), text };
}
