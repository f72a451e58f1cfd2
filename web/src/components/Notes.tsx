import type { Note } from "../api";
import { Icon } from "./Icon";

const warningsFirst = (notes: Note[]) =>
  [...notes].sort((a, b) => Number(b.level === "warning") - Number(a.level === "warning"));

export function NoteList({ notes }: { notes: Note[] }) {
  return (
    <ul class="notes">
      {warningsFirst(notes).map((note) => (
        <li key={note.text} class={note.level}>
          <Icon name={note.level} />
          <span class="unseen">{note.level}: </span>
          <span>{note.text}</span>
        </li>
      ))}
    </ul>
  );
}

/** One line at the foot of a tab, which opens to all the notes. */
export function NoteBar({ notes }: { notes: Note[] }) {
  const [first] = warningsFirst(notes);
  if (!first) return null;
  return (
    <details class="note-bar">
      <summary class={first.level}>
        <Icon name={first.level} />
        <strong>{notes.length === 1 ? "1 note" : `${notes.length} notes`}</strong>
        <span class="clip">{first.text}</span>
        <Icon name="up" />
      </summary>
      <NoteList notes={notes} />
    </details>
  );
}
