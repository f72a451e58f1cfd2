// Imports files one after another, whether they are picked or dropped on the window.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api";
import { toError } from "../use-answer";

/** It is under way until it has a result or a problem. */
export interface Import {
  file: File;
  result?: string;
  problem?: string;
}

/** Says whether files are being dragged over the window. */
function useDrop(onDrop: (files: File[]) => void): boolean {
  const [isDragging, setIsDragging] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (name: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event);
      };
      addEventListener(name, listener, { signal: listening.signal });
    };
    on("dragover", () => setIsDragging(true));
    on("dragleave", (event) => setIsDragging(event.relatedTarget !== null));
    on("drop", (event) => {
      setIsDragging(false);
      onDrop([...(event.dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  });
  return isDragging;
}

export function useImports(onImported: () => void) {
  const [imports, setImports] = useState<Import[]>([]);
  const queue = useRef(Promise.resolve());
  const settle = (done: Import) =>
    setImports((all) => all.map((each) => (each.file === done.file ? done : each)));

  async function send(file: File) {
    try {
      settle({ file, result: (await api.import(file)).result });
      onImported();
    } catch (cause) {
      settle({ file, problem: toError(cause).message });
    }
  }
  function add(files: File[]) {
    setImports((all) => [...all, ...files.map((file) => ({ file }))]);
    for (const file of files) queue.current = queue.current.then(() => send(file));
  }
  const dismiss = (file: File) => setImports((all) => all.filter((each) => each.file !== file));
  const forgetDone = () => setImports((all) => all.filter((each) => !each.result));
  return { imports, add, dismiss, forgetDone, isDragging: useDrop(add) };
}
