// Choosing, opening, saving and sharing a file.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { messageOf } from "../engine/engine";
import { JobStatus, useJob } from "../engine/jobs";
import type { ExportFormat, Sheet } from "../engine/protocol";
import { download, readFile, stemOf } from "./disk";
import { copyLink, fileName } from "./links";
import type { Files } from "./useFiles";

const FORMATS: [ExportFormat, string][] = [
  ["txt", "Plain text"],
  ["md", "Markdown"],
  ["tex", "LaTeX"],
  ["json", "JSON"],
];

function Menu({ label, children }: { label: string; children: ComponentChildren }) {
  const menu = useRef<HTMLDetailsElement>(null);
  const close = () => menu.current?.removeAttribute("open");
  return (
    <details
      class="menu"
      name="menus"
      ref={menu}
      onKeyDown={(event) => event.key === "Escape" && close()}
      onFocusOut={(event) =>
        event.relatedTarget instanceof Node && !menu.current?.contains(event.relatedTarget) && close()
      }
    >
      <summary>{label}</summary>
      <div onClick={close}>{children}</div>
    </details>
  );
}

export function FileBar({ files, sheet }: { files: Files; sheet: Sheet }) {
  const { file, others } = files;
  const picker = useRef<HTMLInputElement>(null);
  const job = useJob();

  async function openPicked(input: HTMLInputElement) {
    const picked = await Promise.allSettled([...(input.files ?? [])].map(readFile));
    input.value = "";
    for (const each of picked) if (each.status === "fulfilled") files.add(each.value);
    const failures = picked.flatMap((each) => (each.status === "rejected" ? messageOf(each.reason) : []));
    if (failures.length > 0) files.say(failures.join(" "));
  }

  async function saveAnswers(format: ExportFormat) {
    const text = await job.run("export", { sheet, format });
    if (text !== undefined) download(`${stemOf(file.name)}.${format}`, text);
  }

  function rename() {
    const wish = prompt("A new name for this file:", file.name);
    if (wish?.trim()) files.rename(fileName(wish));
  }

  return (
    <div class="file-bar">
      <select
        aria-label="Your files"
        value={file.name}
        onChange={({ currentTarget }) =>
          others.filter((other) => other.name === currentTarget.value).forEach(files.open)
        }
      >
        {[file, ...others].map(({ name }) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <Menu label="File">
        <button onClick={() => files.open({ name: "sheet.game", text: "" })}>New</button>
        <button onClick={() => picker.current?.click()}>Open…</button>
        <button onClick={() => download(file.name, file.text)}>Save</button>
        <button onClick={rename}>Rename…</button>
        <button onClick={() => confirm(`Delete ${file.name} from this browser?`) && files.remove()}>
          Delete…
        </button>
      </Menu>
      <Menu label="Share">
        <button onClick={() => copyLink(file).then(files.say)}>Copy a link</button>
        <button onClick={() => setTimeout(print)}>Print</button>
        {FORMATS.map(([format, label]) => (
          <button key={format} onClick={() => saveAnswers(format)}>
            Answers as {label}
          </button>
        ))}
      </Menu>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => openPicked(currentTarget)}
      />
      <JobStatus job={job} />
    </div>
  );
}
