// Conveniences only: the form saves, previews and takes images without them.

import { form } from "./form.js";
import "./preview.js";
import "./save.js";
import "./toolbar.js";

form.classList.add("scripted");
