import { render } from "preact";
import "./styles/theme.css";
import "./styles/base.css";
import "./components/components.css";
import "./views/views.css";
import { App } from "./shell/App";
import { startTheme } from "./theme";
import { takeToken } from "./transport";

takeToken();
startTheme();
render(<App />, document.getElementById("app") ?? document.body);
