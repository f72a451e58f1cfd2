import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Report } from "../api";
import { NoteBar } from "../components/Notes";
import { Await } from "../components/States";
import { firstTable, lacksStacks, type Table } from "../rows";
import type { Answer } from "../use-answer";
import { NoData, NoStacks } from "./NoData";

interface Props {
  answer: Answer<Report>;
  hidesNotes?: boolean;
  children: (table: Table) => ComponentChildren;
}

/** Shows a report of one table, with its notes, or says why it is empty. */
export function WithTable({ answer, hidesNotes, children }: Props) {
  const table = useMemo(() => answer.value && firstTable(answer.value), [answer.value]);
  return (
    <Await answer={answer}>
      {({ notes }) =>
        table?.rows.length ? (
          <>
            {lacksStacks(table) ? <NoStacks /> : children(table)}
            {!hidesNotes && <NoteBar notes={notes} />}
          </>
        ) : (
          <NoData notes={notes} />
        )
      }
    </Await>
  );
}
