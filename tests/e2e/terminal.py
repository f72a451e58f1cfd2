"""A shell on a real terminal, in a tmux server of its own."""

import shlex
from pathlib import Path

from tests.e2e.support import Word, output_of, wait_until


class Terminal:
    COLUMNS = 80
    ROWS = 40

    def __init__(self, socket: Path, folder: Path) -> None:
        self._socket = socket
        size = ["-x", self.COLUMNS, "-y", self.ROWS]
        shell = "env PS1='$ ' HISTFILE= bash --norc --noprofile"
        self._tmux("new-session", "-d", *size, "-c", folder, shell)
        self.wait_for("$")

    def _tmux(self, *arguments: Word) -> str:
        return output_of("tmux", "-u", "-f", "/dev/null", "-S", self._socket, *arguments)

    def start(self, *command: Word) -> None:
        """Starts a command on a clear screen. Its end prints "status=N."."""
        line = shlex.join(str(word) for word in command)
        self._tmux("send-keys", "-l", f"printf '\\033c'; {line}; echo \"status\"=$?.\n")

    def press(self, key: str) -> None:
        self._tmux("send-keys", key)

    def screen(self, *, with_colour: bool = False) -> str:
        """The rows, with any that the terminal had to wrap joined again."""
        return self._tmux("capture-pane", "-p", "-J", *["-e"] * with_colour)

    def wait_for(self, text: str) -> str:
        """The first screen that shows the text."""
        return wait_until(lambda: text in (seen := self.screen()) and seen, f"'{text}' to show")

    def scrolls_every_row(self) -> bool:
        region = self._tmux("display", "-p", "#{scroll_region_upper} #{scroll_region_lower}")
        return region.split() == ["0", str(self.ROWS - 1)]

    def close(self) -> None:
        self._tmux("kill-server")
