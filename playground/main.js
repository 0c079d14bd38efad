import { moveByArrows } from "./dom.js";
import "./facts-tab.js";
import "./story-tab.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

// Safari does not focus a button that is clicked.
for (const tab of tabs) tab.onfocus = tab.onclick = () => select(tab);
moveByArrows(document.querySelector("[role=tablist]"), "[role=tab]");
