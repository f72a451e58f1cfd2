import { useRef, useState } from "preact/hooks";
import { Button } from "../components/Button";

export function CommandLine({ text }: { text: string }) {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string | null>(null);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // Where the browser refuses, the user's own Control-C does not.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  };
  return (
    <div class="pj-command" role="group" aria-label="Command line">
      <code ref={code}>{text}</code>
      <Button kind="quiet" icon={copied === text ? "check" : undefined} onClick={() => void copy()}>
        {copied === text ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}
