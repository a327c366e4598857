// What Help says of naming and teaching.
import { html } from "lit-html";
import { NOT_FOR_EATING } from "./parts.js";

export const speciesHelp = () =>
  html`<details><summary>Naming a tree</summary>
      <ul class="list">
        <li>The Species tab guesses among the trees of Europe and eastern North America that it knows. Any other plant may be taken for one of them. ${NOT_FOR_EATING}</li>
        <li>Your time zone suggests a region, which narrows the list. You can change it above the names.</li>
        <li>One leaf on paper is named best. Leaves on the tree work too, and several leaves of one tree beat any one.</li>
        <li>Tap a tree to lay its typical leaf over yours, and to see what sets it apart. Its card adds buds, bark and fruit. Tap a dotted word for its meaning.</li>
        <li>A name with a question mark is a guess. Confirm marks one leaf as checked by you.</li>
      </ul>
    </details>
    <details><summary>Teaching your own trees</summary>
      <ul class="list">
        <li>Open Species, then Teach your trees. Give each kind a name and five or more photos of one leaf each.</li>
        <li>Use these trees makes a pack, and names leaves from it alone. Tick the built-in trees to use both.</li>
        <li>Share sends the pack as a file. Whoever imports it gets the same names, and can edit it. A corrected pack replaces the old one.</li>
        <li>Saved records keep their names until you update them on their Species tab.</li>
      </ul>
    </details>`;
