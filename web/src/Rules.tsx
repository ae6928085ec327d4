/** A game's source, with its `##` lines as a sentence above it. */
export function Rules({ rules }: { rules: string }) {
  const lines = rules.split("\n");
  const description = lines.filter((line) => line.startsWith("## ")).map((line) => line.slice(3));
  return (
    <>
      {description.length > 0 && <p>{description.join(" ")}</p>}
      <pre class="rules">
        {lines.filter((line) => !line.startsWith("#") && !/^\s*claim\b/.test(line)).join("\n")}
      </pre>
    </>
  );
}
