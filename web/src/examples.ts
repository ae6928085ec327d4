import circle from "../../examples/circle.game?raw";
import course from "../../examples/course.game?raw";
import exercise from "../../examples/exercise.game?raw";
import quiz from "../../examples/quiz.game?raw";
import welcome from "../../examples/welcome.game?raw";
import type { TextFile } from "./files/store";

export const WELCOME: TextFile = { name: "stones.game", text: welcome };

export const SHEETS: (TextFile & { title: string; summary: string })[] = [
  { ...WELCOME, title: "A first example", summary: "One pile, one rule and three questions." },
  {
    name: "circle.game",
    text: circle,
    title: "A mathematics circle",
    summary: "Five games for school students: who wins each, and how.",
  },
  {
    name: "exercise.game",
    text: exercise,
    title: "A university exercise sheet",
    summary: "Fifteen questions, with full working and proofs.",
  },
  {
    name: "course.game",
    text: course,
    title: "Left and Right",
    summary: "Seven questions on games whose players have different moves.",
  },
  {
    name: "quiz.game",
    text: quiz,
    title: "A quiz to set or to try",
    summary: "Six questions in many versions. Open it, and choose Practice.",
  },
];
