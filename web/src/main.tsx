import { render } from "preact";
import { useCallback, useState } from "preact/hooks";
import { useFiles } from "./files/useFiles";
import { Gallery } from "./Gallery";
import { Manual } from "./Manual";
import { type Opening, Play } from "./play/Play";
import { Practice, setsQuestions } from "./practice/Practice";
import { Worksheet } from "./worksheet/Worksheet";
import "./styles/base.css";
import "./styles/worksheet.css";
import "./styles/answers.css";
import "./styles/play.css";
import "./styles/practice.css";
import "./styles/reading.css";

const SCREENS = ["Worksheet", "Practice", "Gallery", "Manual"] as const;

function App() {
  const [{ screen, opening }, setPlace] = useState<{ screen: (typeof SCREENS)[number]; opening?: Opening }>({
    screen: "Worksheet",
  });
  const files = useFiles(
    useCallback((isPractice) => setPlace({ screen: isPractice ? "Practice" : "Worksheet" }), []),
  );
  const onPlay = (chosen: Opening) => setPlace({ screen, opening: chosen });
  const shown = opening ? undefined : screen;
  return (
    <>
      <header class="top">
        <h1>grundy</h1>
        <nav aria-label="Screens">
          {SCREENS.filter((each) => each !== "Practice" || setsQuestions(files.file.text)).map((each) => (
            <button
              key={each}
              aria-current={each === shown && "page"}
              onClick={() => setPlace({ screen: each })}
            >
              {each}
            </button>
          ))}
        </nav>
        {files.notice && (
          <p class="notice" role="alert">
            {files.notice}
            <button aria-label="Dismiss" onClick={() => files.say()}>
              ×
            </button>
          </p>
        )}
      </header>
      <Worksheet files={files} isHidden={shown !== "Worksheet"} onPlay={onPlay} />
      {shown === "Practice" && <Practice key={files.opening} files={files} />}
      {shown === "Gallery" && <Gallery onOpen={files.open} onPlay={onPlay} />}
      {shown === "Manual" && <Manual onOpen={files.open} />}
      {opening && <Play opening={opening} onClose={() => setPlace({ screen })} />}
    </>
  );
}

render(<App />, document.getElementById("app") ?? document.body);
