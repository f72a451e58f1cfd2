import { useState } from "preact/hooks";
import { api } from "../api";
import { Dialog } from "./Dialog";

interface Props {
  file: string;
  onChange: () => void;
  onClose: () => void;
}

const stemOf = (file: string) => file.replace(/\.wlp$/, "");

export function RenameDialog({ file, onChange, onClose }: Props) {
  const [stem, setStem] = useState(stemOf(file));
  const rename = async () => {
    const name = `${stemOf(stem.trim())}.wlp`;
    if (name !== file) await api.rename(file, name);
    onChange();
  };
  return (
    <Dialog title={`Rename ${file}`} verb="Rename" act={rename} onClose={onClose}>
      <label class="pj-label">
        New name
        <span class="pj-unit">
          <input
            required
            spellcheck={false}
            value={stem}
            onInput={(event) => setStem(event.currentTarget.value)}
          />
          .wlp
        </span>
      </label>
    </Dialog>
  );
}

export function DeleteDialog({ file, onChange, onClose }: Props) {
  const act = () => api.delete(file).then(onChange);
  return (
    <Dialog title={`Delete ${file}?`} verb="Delete" isDangerous act={act} onClose={onClose}>
      <p class="muted">The file is removed from the disk. This cannot be undone.</p>
    </Dialog>
  );
}
