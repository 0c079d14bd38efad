import { moveByArrows } from "./dom.js";
import "./facts-tab.js";
import { keep } from "./kept.js";
import "./story-tab.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

// Safari does not focus a button that is clicked.
for (const tab of tabs) tab.onfocus = tab.onclick = () => select(tab);
moveByArrows(document.querySelector("[role=tablist]"), "[role=tab]");
keep(
  "tab",
  () => tabs.findIndex(({ ariaSelected }) => ariaSelected === "true"),
  (at) => select(tabs[at]),
);
